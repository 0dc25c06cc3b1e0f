//! Asking again when a server is busy.

use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::Body;
use ureq::http::{HeaderMap, Response, header};

use super::refusal::{Confidential, Refusal};

const RETRIES: u32 = 5;
/// Each later wait is twice as long, unless the server asks for more.
const FIRST_WAIT: Duration = Duration::from_millis(250);

/// The first answer to `request` that is a success, or else the last refusal. No wait ends later
/// than `time` from now, and `request` is told how much of that is left.
pub(crate) fn send(
    time: Duration,
    confidential: &Confidential<'_>,
    request: impl Fn(Duration) -> Result<Response<Body>, ureq::Error>,
) -> Result<Result<Response<Body>, Refusal>, ureq::Error> {
    let started = Instant::now();
    let left = || time.saturating_sub(started.elapsed());
    let attempt = || {
        request(left()).map(|response| match response.status().is_success() {
            true => Ok(response),
            false => Err(Refusal::read(response, confidential)),
        })
    };
    let mut outcome = attempt()?;
    for retry in 0..RETRIES {
        let Err(refusal) = &outcome else { break };
        let wait = refusal.retry_after.max(FIRST_WAIT * (1 << retry));
        if !refusal.is_busy() || wait >= left() {
            break;
        }
        thread::sleep(wait);
        match attempt() {
            // The waiting took the time, so the refusal is the cause.
            Err(ureq::Error::Timeout(_)) => break,
            next => outcome = next?,
        }
    }
    Ok(outcome)
}

/// A date counts from the server's own, as its clock may differ from this one.
pub(super) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    if let Ok(seconds) = text(header::RETRY_AFTER)?.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = |name| DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text(name)?).ok();
    let now = date(header::DATE).unwrap_or_else(Timestamp::now);
    date(header::RETRY_AFTER)?.duration_since(now).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_in_seconds_or_until_a_date() {
        for (asked, expected) in [
            ("7", Some(7_000)),
            ("0.5", Some(500)),
            ("Mon, 02 Mar 2026 09:00:20 GMT", Some(20_000)),
            ("Mon, 02 Mar 2026 08:59:00 GMT", None),
            ("-1", None),
            ("NaN", None),
            ("soon", None),
        ] {
            let headers = HeaderMap::from_iter([
                (header::DATE, "Mon, 02 Mar 2026 09:00:00 GMT".parse().unwrap()),
                (header::RETRY_AFTER, asked.parse().unwrap()),
            ]);
            assert_eq!(retry_after(&headers), expected.map(Duration::from_millis), "{asked}");
        }
    }
}
