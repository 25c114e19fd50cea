// Generated from src/tab/limits.rs by `npm run generate`. Do not edit.

export const BRIEF_MS = 120;
export const QUIET_MS = 300;
export const SECOND_MS = 1000;
export const LONG_MS = 2500;
