// Which sites each frame of a tab stands on, as the debugger tells it. Its ids are not those of `webNavigation`.
import { siteOf } from "../../site.ts";
import { isGranted, WRITTEN } from "../grants.ts";

/** The site of a frame and those of the frames around it. Undefined stands for one that cannot be granted. */
export type Sites = (string | undefined)[];

export interface FrameTreeNode {
  frame: { id: string; parentId?: string; url: string };
  childFrames?: FrameTreeNode[];
}

export function areGranted(sites?: Sites): boolean {
  return sites?.every(isGranted) ?? false;
}

export class FrameTree {
  main?: string;
  /** A frame has no address while it is not known what it holds. Workers count as frames. */
  #frames = new Map<string, { parent?: string; url?: string }>();

  sitesOf(id = this.main): Sites {
    const { parent, url } = this.#frames.get(id!) ?? {};
    if (url === undefined || (!parent && id !== this.main)) return [undefined];
    if (!parent) return [siteOf(url)];
    return [...(WRITTEN.test(url) ? [] : [siteOf(url)]), ...this.sitesOf(parent)];
  }

  /** Those of the frames around it alone. */
  sitesAround(id: string): Sites {
    const parent = this.#frames.get(id)?.parent;
    return parent ? this.sitesOf(parent) : id === this.main ? [] : [undefined];
  }

  get isAllGranted(): boolean {
    return this.#frames.keys().every((id) => areGranted(this.sitesOf(id)));
  }

  set(id: string, parent = this.#frames.get(id)?.parent, url?: string): void {
    this.#frames.set(id, { parent, url });
  }

  has(id: string): boolean {
    return this.#frames.has(id);
  }

  commit({ id, parentId, url }: FrameTreeNode["frame"]): void {
    this.#removeChildren(id);
    this.set(id, parentId, url);
  }

  /** Adds only unknown frames, since an event may be more recent than this tree. */
  fill({ frame: { id, parentId, url }, childFrames = [] }: FrameTreeNode): void {
    if (this.#frames.get(id)?.url === undefined) this.set(id, parentId, url);
    for (const child of childFrames) this.fill(child);
  }

  remove(id: string): void {
    this.#frames.delete(id);
    this.#removeChildren(id);
  }

  #removeChildren(id: string): void {
    for (const [child, { parent }] of this.#frames) if (parent === id) this.remove(child);
  }
}
