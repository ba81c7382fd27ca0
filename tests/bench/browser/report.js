import { cpus } from "node:os";
import { ROOT } from "../../support/client.js";

const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 });

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** One line of the table: noracu's figure against the best of the others. A peer that passed no round has none. */
export function compare(measure, unit, { noracu, ...others }, target) {
  const [peer, best] =
    Object.entries(others).filter(([, figure]) => figure !== undefined).sort((a, b) => a[1] - b[1])[0] ??
      ["none", NaN];
  const row = { measure, unit, noracu, peer, best, ratio: noracu / best, target };
  console.log(lineOf(row), Deno.env.get("VERBOSE") ? JSON.stringify(others) : "");
  return row;
}

function verdictOn(ratio, target) {
  if (!target) return "";
  return Number.isNaN(ratio)
    ? "no peer"
    : `${target} ${Number(ratio.toFixed(2)) <= target ? "met" : "**missed**"}`;
}

function lineOf({ measure, unit, noracu, peer, best, ratio, target }) {
  return `| ${measure} | ${unit} | ${figure(noracu)} | ${figure(best)} | ${peer} | ${ratio.toFixed(2)} | ${
    verdictOn(ratio, target)
  } |`;
}

/** Puts a table between the markers of that name in docs/performance.md. */
export function publishTable(name, lines) {
  const path = `${ROOT}docs/performance.md`;
  const hardware = `Measured on ${cpus().length} cores of ${
    cpus()[0].model
  }, ${Deno.build.os}, Deno ${Deno.version.deno}.`;
  const block = new RegExp(`(<!-- ${name} -->)[^]*(<!-- /${name} -->)`);
  Deno.writeTextFileSync(
    path,
    Deno.readTextFileSync(path).replace(
      block,
      (_, start, end) => [start, "", ...lines, "", hardware, "", end].join("\n"),
    ),
  );
}

export function publishRows(name, rows, failures) {
  publishTable(name, [
    "| Measure | Unit | noracu | Best peer | Which | Ratio | Target |",
    "|---|---|--:|--:|---|--:|---|",
    ...rows.map(lineOf),
    ...failures ? ["", failures] : [],
  ]);
}

export function publish(rows, failures) {
  publishRows("peers", rows, failures);
  Deno.writeTextFileSync(
    `${ROOT}docs/performance.svg`,
    chartOf(rows.filter((row) => row.unit !== "calls" && row.ratio && row.target)),
  );
}

export function publishFloors(rows) {
  publishTable("floors", [
    "| Measure | Bare CDP, ms | Share of the best peer | noracu, times the bare script | Target |",
    "|---|--:|--:|--:|---|",
    ...rows.map(({ measure, floor, best, noracu }) =>
      `| ${measure} | ${figure(floor)} | ${(floor / best).toFixed(2)} | ${(noracu / floor).toFixed(2)} | ${
        verdictOn(noracu / floor, 1.25)
      } |`
    ),
  ]);
}

function chartOf(rows) {
  const [left, scale, pitch, top] = [330, 260, 20, 44];
  const height = top + rows.length * pitch + 12;
  const bars = rows.map(({ measure, unit, ratio, target }, position) => {
    const y = top + position * pitch;
    const width = Math.min(ratio, 1.5) * scale;
    return `<text x="${left - 8}" y="${y + 11}" text-anchor="end">${measure}, ${unit}</text>` +
      `<rect x="${left}" y="${y}" width="${width.toFixed(1)}" height="14" fill="${
        verdictOn(ratio, target).endsWith("met") ? "#2a7d4f" : "#c7761f"
      }"/>` +
      `<path d="M${left + target * scale} ${y - 1}v16" stroke="#111" stroke-width="2"/>` +
      `<text x="${left + 1.5 * scale + 10}" y="${y + 11}">${ratio.toFixed(2)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="780" height="${height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="20" font-weight="bold">noracu as a share of the best peer. Shorter is better; the black tick is the target, and orange missed it.</text>
<path d="M${left + scale} ${top - 4}V${height - 10}" stroke="#999" stroke-dasharray="3"/><text x="${
    left + scale
  }" y="${top - 8}" text-anchor="middle" fill="#555">peer</text>
${bars.join("\n")}
</svg>
`;
}
