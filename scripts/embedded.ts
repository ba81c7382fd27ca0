import { Buffer } from "node:buffer";

/** What `deno compile` recorded about how to run the app. */
export interface Metadata {
  permissions: Record<string, string[] | boolean | null>;
  code_cache_key: number | null;
  entrypoint_key: string;
  node_modules: Record<string, unknown> | null;
  workspace_resolver: { import_map: { json: string } | null };
}

interface Entry {
  Dir?: { n: string; e: Entry[] };
  File?: { n: string; o: [offset: number, length: number] };
}

const MAGIC = "d3n0l4nd";
const LENGTH_BYTES = 8;

/**
 * Reads a compiled binary without running it. After the magic come sections, each led by its length: the
 * metadata, some that are of no interest here, the tree of files, and their bytes.
 */
export function readEmbedded(path: string): { metadata: Metadata; files: Map<string, Buffer> } {
  const binary = Buffer.from(Deno.readFileSync(path));
  const section = (start: number) =>
    binary.subarray(start, start + Number(binary.readBigUInt64LE(start - LENGTH_BYTES)));

  let start = -1;
  do start = binary.indexOf('{"argv":', start + 1); while (start >= 0 && !followsMagic(binary, start));
  if (start < 0) throw new Error(`${path} was not made by deno compile`);
  const metadata = section(start);
  const treeStart = binary.indexOf('[{"', start + metadata.length);
  const tree = section(treeStart);
  const bytes = section(treeStart + tree.length + LENGTH_BYTES);

  const files = new Map<string, Buffer>();
  (function collect(entries: Entry[], folder: string) {
    for (const { Dir, File } of entries) {
      if (Dir) collect(Dir.e, `${folder}${Dir.n}/`);
      if (File) files.set(folder + File.n, bytes.subarray(File.o[0], File.o[0] + File.o[1]));
    }
  })(JSON.parse(tree.toString()), "");
  return { metadata: JSON.parse(metadata.toString()), files };
}

function followsMagic(binary: Buffer, position: number): boolean {
  const end = position - LENGTH_BYTES;
  return binary.toString("latin1", end - MAGIC.length, end) === MAGIC;
}
