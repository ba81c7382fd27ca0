import { tableTests } from "./surfaces.js";

tableTests(false);
