import { browser, BrowserError, type Browser, type BrowserErrorCode, type PageState } from '@intentic/browser';
import { LocalCredentialVault, installCapture } from '@intentic/browser/credentials';
import { renderPage } from '@intentic/browser/page';
import { startPanel } from '@intentic/browser/panel';
import { browserTools } from '@intentic/browser/tools';

export const optional = { LocalCredentialVault, installCapture, startPanel, browserTools };

export async function visit(url: string): Promise<string | BrowserErrorCode> {
  await using web: Browser = browser({ headless: true, signal: AbortSignal.timeout(1000) });
  try {
    const page: PageState = await web.open(url);
    const png: Buffer = (await web.screenshot({ fullPage: true })).png;
    await web.click({ name: 'Send', role: 'button' }, { timeoutMs: png.length });
    // @ts-expect-error A result that had decayed to `any` would allow this.
    void (await web.back()).noSuchField;
    // @ts-expect-error A number names no element.
    await web.click(3);
    return renderPage(page);
  } catch (error) {
    if (error instanceof BrowserError) return error.code;
    throw error;
  }
}
