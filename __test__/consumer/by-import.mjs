import { browser, BrowserError, renderPage } from '@intentic/browser';
import { doJob } from './job.cjs';

await doJob({ browser, BrowserError, renderPage });
