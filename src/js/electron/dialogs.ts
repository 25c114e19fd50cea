// Keeps Electron's own handling of a page's dialogs in step with the engine's.

import type { EventEmitter } from 'node:events';
import type { Event, WebContents } from 'electron';

const ACTS = /^(Input\.|Page\.(navigate|reload))/;

/** Electron has answered a `beforeunload` by the time that the engine hears of it, which must not take it to be open. */
export const markDecided = (method: string, params: { type?: string }): object =>
  method === 'Page.javascriptDialogOpening' && params.type === 'beforeunload' ? { ...params, type: 'decided' } : params;

export class Dialogs {
  /** How many calls have sent input or a navigation. */
  private actions = 0;
  private acting = false;
  private stayedIn?: number;

  constructor(private readonly contents: WebContents) {}

  /** Returns what undoes it. `stayed` is called when the page has refused to be left. */
  watch(stayed: () => void): () => void {
    const { contents } = this;
    const link = contents.debugger;
    // An answer through the debugger leaves the native box up. This is the event with which Electron takes it down.
    const takeDown = (_: Event, method: string): unknown =>
      method === 'Page.javascriptDialogClosed' && (contents as EventEmitter).emit('-cancel-dialogs');
    // Electron wants its answer at once, so the agent cannot be asked: it is told, and may insist with its next action.
    const decide = (event: Event): void => {
      if (!this.acting || event.defaultPrevented) return;
      if (this.stayedIn === this.actions - 1) return event.preventDefault();
      this.stayedIn = this.actions;
      stayed();
    };
    link.on('message', takeDown);
    contents.on('will-prevent-unload', decide);
    return (): void => {
      link.off('message', takeDown);
      contents.off('will-prevent-unload', decide);
    };
  }

  noteCommand(method: string): void {
    if (this.acting || !ACTS.test(method)) return;
    this.acting = true;
    this.actions++;
  }

  noteIdle(): void {
    this.acting = false;
  }
}
