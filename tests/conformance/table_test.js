// Every case of the table in every language. `make test` runs each in one.
import { tableTests } from "../loop/surfaces.js";

tableTests(true);
