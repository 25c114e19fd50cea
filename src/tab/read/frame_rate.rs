//! How smoothly a page renders: the intervals between its frames, and the GPU behind them.

use super::evaluate::Results;
use crate::cdp::commands::{Evaluate, Evaluated};
use crate::cdp::events::RemoteObject;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::limits::LONGEST_EXCEPTION;
use crate::tab::world::shapes::{Display, GpuInfo, Timing};
use crate::tab::world::{Attempt, calls};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

/// Exported to JavaScript under the same name.
const STALL_MS: u32 = 5000;
const DEFAULT_COUNT: u32 = 120;
const MOST_INTERVALS: u32 = 100_000;
const DEFAULT_SPAN_MS: f64 = 10_000.0;
const LONGEST_SPAN_MS: f64 = 3_600_000.0;
const UNTIL_INTERVAL: Duration = Duration::from_millis(25);
/// So that `until` is asked once, however short the wait.
const LEAST_TIME_TO_ANSWER: Duration = Duration::from_millis(500);

/// What to wait for, and how long to measure.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FramesOptions {
    /// The most intervals to measure, up to 100,000. 120 by default.
    count: Option<u32>,
    /// A JavaScript expression. Measuring starts once it is truthy in the page.
    until: Option<String>,
    /// The longest to wait for `until`, after which nothing is measured. 10 seconds by default.
    wait_ms: Option<f64>,
    /// The longest to measure. 10 seconds by default.
    measure_ms: Option<f64>,
}

/// The frames that a page rendered, and what it rendered them on.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct RawFrames {
    /// The milliseconds from each frame to the next.
    intervals: Vec<f64>,
    /// Whether `until` became truthy in time. True without one.
    ready: bool,
    /// How long the wait for `until` took.
    waited_ms: u32,
    /// The last thing that `until` threw.
    #[serde(skip_serializing_if = "Option::is_none")]
    until_error: Option<String>,
    /// Measuring ended because no frame came for `STALL_MS`.
    stalled: bool,
    /// The document's `visibilityState`.
    visibility: String,
    /// Whether the document has the focus.
    focused: bool,
    /// Device pixels to one CSS pixel.
    device_pixel_ratio: f64,
    /// Width and height in CSS pixels.
    viewport: (u32, u32),
    /// What draws the page's WebGL and WebGPU.
    gpu: GpuInfo,
}

fn span(name: &str, milliseconds: Option<f64>) -> Result<Duration> {
    let valid = Some(milliseconds.unwrap_or(DEFAULT_SPAN_MS)).filter(|it| (0.0..=LONGEST_SPAN_MS).contains(it));
    let error =
        || Error::invalid(format!("frames: {name} must be from 0 to {LONGEST_SPAN_MS}."), "Give it in milliseconds.");
    valid.map(|it| Duration::from_secs_f64(it / 1000.0)).ok_or_else(error)
}

fn is_truthy(result: &RemoteObject) -> bool {
    match (&result.value, &result.unserializable_value) {
        (_, Some(spelt)) => !matches!(spelt.as_str(), "NaN" | "-0" | "0n"),
        (Value::Bool(truth), _) => *truth,
        (Value::Number(number), _) => number.as_f64() != Some(0.0),
        (Value::String(text), _) => !text.is_empty(),
        _ => result.object_id.is_some(),
    }
}

impl Tab {
    pub async fn frame_rate(&self, op: &Op, options: FramesOptions) -> Result<RawFrames> {
        let (wait, measure) = (span("waitMs", options.wait_ms)?, span("measureMs", options.measure_ms)?);
        let count = options.count.unwrap_or(DEFAULT_COUNT);
        if !(1..=MOST_INTERVALS).contains(&count) {
            let message = format!("frames: count must be from 1 to {MOST_INTERVALS}.");
            return Err(Error::invalid(message, "Leave it out for the default."));
        }
        op.renew(wait + measure);
        let measured = async {
            let started = Instant::now();
            let (ready, until_error) = match options.until.filter(|it| !it.trim().is_empty()) {
                Some(until) => self.until_truthy(op, &until, started + wait).await?,
                None => (true, None),
            };
            let waited_ms = started.elapsed().as_millis() as u32;
            let world = self.main_world(op).await?;
            op.waiting_for("the frames to be measured");
            let count = if ready { count } else { 0 };
            let timing = self.within(
                &world,
                world.call(calls::TimeFrames { count, measure_ms: measure.as_millis() as u32, stall_ms: STALL_MS }),
            );
            let longest = measure + op.patience();
            let Timing { intervals, stalled } =
                timeout(longest, timing).await.map_err(|_| self.unresponsive(longest))??;
            // Asked afterwards, since waking the GPU would cost frames.
            let Display { visibility, focused, device_pixel_ratio, viewport, gpu } =
                self.read(op, &world, calls::DescribeDisplay {}).await?;
            Ok(RawFrames {
                intervals,
                ready,
                waited_ms,
                until_error,
                stalled,
                visibility,
                focused,
                device_pixel_ratio,
                viewport,
                gpu,
            })
        };
        measured.await.map_err(|fault| self.explain(fault, "The page"))
    }

    /// Asked from here, so that the wait outlasts a navigation and needs no `eval` in the page.
    async fn until_truthy(&self, op: &Op, expression: &str, end: Instant) -> Attempt<(bool, Option<String>)> {
        self.track_secret_fields(op).await?;
        op.waiting_for("the until expression to be truthy");
        op.commit();
        let mut thrown = None;
        loop {
            self.refuse_scripts_near_secret()?;
            let answer_by = end.max(Instant::now() + LEAST_TIME_TO_ANSWER);
            let results = Results::of(self);
            let reply = self.session.send(Evaluate {
                expression: expression.to_owned(),
                await_promise: true,
                timeout: Some((answer_by.min(op.deadline()) - Instant::now()).as_secs_f64() * 1000.0),
                object_group: results.group(),
                ..Evaluate::default()
            });
            let answer = self.unless_blocked(async { Ok(timeout_at(answer_by, reply).await) }).await?;
            match answer {
                Ok(Ok(Evaluated { exception_details: Some(exception), .. })) => {
                    thrown = Some(self.around.redactor.clip(&exception.thrown(), LONGEST_EXCEPTION));
                }
                Ok(Ok(Evaluated { result, .. })) if is_truthy(&result) => return Ok((true, thrown)),
                Ok(Err(error)) if error.code != Code::Protocol => return Err(error.into()),
                // Falsy, still running, or cut short by a navigation.
                _ => {}
            }
            if Instant::now() >= end {
                return Ok((false, thrown));
            }
            sleep_until(end.min(Instant::now() + UNTIL_INTERVAL)).await;
        }
    }
}

/// A summary of frame intervals. Times and the rate have one decimal.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FrameStats {
    /// How many intervals there were.
    frames: usize,
    /// The median interval, by nearest rank.
    p50_ms: f64,
    /// The 95th percentile, by nearest rank.
    p95_ms: f64,
    /// The longest interval.
    max_ms: f64,
    /// Frames a second over the whole time.
    mean_fps: f64,
    /// How many intervals were over twice the median.
    hitches: usize,
}

impl FrameStats {
    pub fn of(mut intervals: Vec<f64>) -> Option<Self> {
        intervals.sort_unstable_by(f64::total_cmp);
        let (frames, longest, total) = (intervals.len(), *intervals.last()?, intervals.iter().sum::<f64>());
        let percentile = |percent: usize| intervals[(frames * percent).div_ceil(100) - 1];
        let rounded = |value: f64| (value * 10.0).round() / 10.0;
        Some(Self {
            frames,
            p50_ms: rounded(percentile(50)),
            p95_ms: rounded(percentile(95)),
            max_ms: rounded(longest),
            mean_fps: if total > 0.0 { rounded(1000.0 * frames as f64 / total) } else { 0.0 },
            hitches: intervals.iter().filter(|interval| **interval > 2.0 * percentile(50)).count(),
        })
    }
}
