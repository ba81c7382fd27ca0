import { installAgent } from "./agent.ts";

installAgent();
