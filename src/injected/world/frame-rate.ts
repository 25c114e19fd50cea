// Times the frames that a document renders, and names the GPU that renders them.

import type { Display, GpuInfo, Timing } from '../generated/calls';

interface Adapter {
  info?: Record<string, string>;
  isFallbackAdapter?: boolean;
}

const ADAPTER_WITHIN_MS = 3000;

export function timeFrames(count: number, measureMs: number, stallMs: number): Promise<Timing> {
  return new Promise((done: (timing: Timing) => void): void => {
    const intervals: number[] = [];
    const end = performance.now() + measureMs;
    let heardAt = performance.now();
    let previous: number | undefined;
    let request = 0;
    let timer = 0;

    function finish(stalled: boolean): void {
      cancelAnimationFrame(request);
      clearTimeout(timer);
      done({ intervals, stalled });
    }

    /** Ends a measurement that gets no frames. */
    function watch(): void {
      const now = performance.now();
      if (now - heardAt >= stallMs || now >= end) finish(now - heardAt >= stallMs);
      else timer = setTimeout(watch, Math.ceil(Math.min(heardAt + stallMs, end) - now));
    }

    function onFrame(at: number): void {
      const now = performance.now();
      // After a long script, a frame can run before the overdue timer does.
      if (now - heardAt >= stallMs) return finish(true);
      if (previous !== undefined) intervals.push(Math.round((at - previous) * 1000) / 1000);
      [heardAt, previous] = [now, at];
      if (intervals.length >= count || now >= end) finish(false);
      else request = requestAnimationFrame(onFrame);
    }

    request = requestAnimationFrame(onFrame);
    watch();
  });
}

function webgl(): GpuInfo['webgl'] {
  const context = new OffscreenCanvas(1, 1).getContext('webgl');
  if (!context) return { found: false, why: 'The browser gave no WebGL context.' };
  const unmasked = context.getExtension('WEBGL_debug_renderer_info');
  const vendor = String(context.getParameter(unmasked?.UNMASKED_VENDOR_WEBGL ?? context.VENDOR));
  const renderer = String(context.getParameter(unmasked?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
  // A page may hold only a few contexts before it loses its oldest.
  context.getExtension('WEBGL_lose_context')?.loseContext();
  return { found: true, vendor, renderer };
}

async function webgpu(): Promise<GpuInfo['webgpu']> {
  const { gpu } = navigator as unknown as { gpu?: { requestAdapter(): Promise<Adapter | null> } };
  if (!gpu)
    return {
      found: false,
      why: isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs a page on HTTPS or localhost.',
    };
  const tooLate = new Promise<null>(
    (giveUp: (nothing: null) => void): void => void setTimeout(giveUp, ADAPTER_WITHIN_MS, null),
  );
  const adapter = await Promise.race([gpu.requestAdapter().catch((): null => null), tooLate]);
  if (!adapter) return { found: false, why: 'The browser gave no WebGPU adapter.' };
  const { vendor = '', architecture = '', device = '', description = '', isFallbackAdapter } = adapter.info ?? {};
  // Older browsers say it on the adapter.
  return {
    found: true,
    vendor,
    architecture,
    device,
    description,
    fallback: !!(isFallbackAdapter ?? adapter.isFallbackAdapter),
  };
}

export async function describeDisplay(): Promise<Display> {
  return {
    visibility: document.visibilityState,
    focused: document.hasFocus(),
    devicePixelRatio,
    viewport: [innerWidth, innerHeight],
    gpu: { webgl: webgl(), webgpu: await webgpu() },
  };
}
