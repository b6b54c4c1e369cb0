// A share link is `#v2.` and then the deflated JSON of what is shown, in base64url. No server sees a fragment.

import type { Draft } from "willitfit/element/slim";
import { FORMAT } from "./storage.js";

export interface Shared {
  readonly kind: string;
  readonly draft: Draft;
}

/** A few kilobytes can inflate to gigabytes, so reading stops here. */
const MOST_BYTES = 16 * 1024 * 1024;
/** Chromium opens no longer address than 2 MiB. */
const MOST_CHARACTERS = 2_000_000;

/** Its message is for the person who has the link. */
export class LinkError extends Error {}

export const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";

/** Leaves out what is not on the screen: context that is switched off, and the text as it was before an edit. */
const shownPart = (draft: Draft): Draft => ({ ...draft, spare: {}, before: undefined, cluster: undefined });

export async function toFragment({ kind, draft }: Shared): Promise<string> {
  const json = new Blob([JSON.stringify({ kind, draft: shownPart(draft) })]);
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  if (json.size > MOST_BYTES || base64.length > MOST_CHARACTERS) throw new LinkError("This is too large for a link.");
  return `#v${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

function sizeLimit(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new LinkError("This link holds more than 16 MiB, which is too large to open.");
      controller.enqueue(chunk);
    },
  });
}

export async function fromFragment(fragment: string): Promise<Shared> {
  const [, format, base64 = ""] = /^#v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (Number(format) > FORMAT) throw new LinkError("This link was made by a newer version of this page.");
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (unit) => unit.charCodeAt(0));
    // The zlib wrapper's checksum tells a changed link from a good one.
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const reader = inflated.pipeThrough(sizeLimit()).getReader();
    const chunks: BlobPart[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value as BlobPart);
    // Cloning refuses nesting too deep to pass to the worker.
    return structuredClone(JSON.parse(await new Blob(chunks).text()));
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError(DAMAGED);
  }
}
