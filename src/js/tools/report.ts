// What the engine reports of a tool's steps. `src/browser/report.rs` writes it.

import type { Table } from '../../../index.js';
import type { Failure } from '../bridge';
import type { PageState } from '../page';

export type Look = { step: number } & (
  | { action: 'find'; asked: { find?: string | string[] }; value: PageState }
  | { action: 'read'; value: string }
  | { action: 'rows'; value: Table }
);

export interface Report {
  looks: Look[];
  /** With the notices that have not been told yet. Missing where nothing but text was read, or no page can be. */
  page?: PageState;
  /** Whether `page` is the whole page that the actions left. */
  acted: boolean;
  endsWithLook: boolean;
  failure: Failure | null;
}
