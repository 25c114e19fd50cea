// What a walk finds.

import type { Box } from '../dom/geometry';
import type { Scope } from './scope';

/** Why an element is listed. */
export const enum Reason {
  Control,
  Clickable,
  Pane,
  Picture,
  Frame,
}

export interface Candidate {
  element: Element;
  reason: Reason;
  box: Box;
  /** Lower is nearer to where the person looks. */
  rank: number;
  scope: Scope;
}
