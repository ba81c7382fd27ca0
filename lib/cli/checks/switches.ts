import { type Settings, settingsGiven } from "../../policy/settings.ts";
import { shellWord } from "../../core/shell-word.ts";
import { type Check, ok, warning } from "../../core/checks.ts";

/** Lists the settings in force, and points out each that lifts a guard. */
export function checkSwitches(settings: Settings): Check[] {
  const given = Object.entries(settingsGiven()).map(([name, value]) => `${name}=${shellWord(value)}`);
  const lifted: [isOn: boolean, name: string, consequence: string][] = [
    [settings.allowEval, "NORACU_ALLOW_EVAL", "the model may run any script in a signed-in page"],
    [settings.allowFileUrl, "NORACU_ALLOW_FILE_URL", "the model may read your files through the browser"],
    [settings.allowCdp === "any", "NORACU_ALLOW_CDP", "the model may attach to any local DevTools port"],
    [
      settings.insecureHosts.length > 0,
      "NORACU_INSECURE_HOSTS",
      "anyone on the way to those hosts can pose as them",
    ],
    [settings.unattended, "NORACU_UNATTENDED", "forced actions go ahead without your approval"],
  ];
  return [
    ok("layers", settings.layers.join(", ")),
    ok("settings", given.join(" ") || "all at their defaults"),
    ...lifted.filter(([isOn]) => isOn).map(([, name, consequence]) =>
      warning(name, consequence, `Unset ${name} unless you need that.`)
    ),
  ];
}
