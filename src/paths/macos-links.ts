const IN_PRIVATE = /^\/private(\/(?:tmp|var|etc))(?=\/|$)/;

/**
 * On macOS, `/tmp`, `/var` and `/etc` are links into `/private`, and people write their rules without that part. This
 * returns a path as they write it. `resolver` confirms that the link is there.
 */
export function withoutPrivate(path: string, resolver: { real(path: string): string }): string {
  const [target, link] = IN_PRIVATE.exec(path) ?? [];
  return link && resolver.real(link) === target ? path.slice("/private".length) : path;
}
