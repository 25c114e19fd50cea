/** What the probe knows about an element that the isolated world cannot see. */
export const enum Mark {
  Handler,
  NoHandler,
  ShadowRoot,
  Defaults,
}
