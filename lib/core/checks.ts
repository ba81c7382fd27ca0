/** One line of `noracu doctor`. */
export interface Check {
  name: string;
  /** A problem stops something that the settings ask for. A warning does not. */
  status: "ok" | "warning" | "problem";
  detail: string;
  fix?: string;
}

export function ok(name: string, detail: string): Check {
  return { name, status: "ok", detail };
}

export function warning(name: string, detail: string, fix: string): Check {
  return { name, status: "warning", detail, fix };
}

export function problem(name: string, detail: string, fix: string): Check {
  return { name, status: "problem", detail, fix };
}
