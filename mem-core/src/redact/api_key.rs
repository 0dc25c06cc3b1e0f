//! Finds keys, tokens and webhook addresses in the formats of known vendors.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Span;
use super::needles::Needles;
use super::value::{is_random, prefix_while};

struct KeyFormat {
    /// Alternatives, parted by spaces. One with a slash is part of an address, and is kept.
    prefixes: &'static str,
    /// The fewest characters after the prefix.
    min_body: usize,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read the samples"))]
    samples: [&'static str; 2],
}

const fn key_format(
    prefixes: &'static str,
    min_body: usize,
    samples: [&'static str; 2],
) -> KeyFormat {
    KeyFormat { prefixes, min_body, samples }
}

#[rustfmt::skip]
const KEY_FORMATS: &[KeyFormat] = &[
    // OpenAI, Anthropic and the many services that copy them.
    key_format("sk-", 16, ["‹sk-ant-api03-{40}›", "sk-learn-compatible-estimators"]),
    // Stripe, Groq, xAI, Perplexity, Replicate, Hugging Face.
    key_format("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 10, ["‹sk_live_{24}›", "keys start with sk_live_"]),
    key_format("gsk_ xai- pplx- r8_ hf_ nvapi- tvly- lsv2_ pcsk_", 20, ["‹hf_{34}›", "hf_hub_download_with_retries"]),
    // AWS, Aliyun, Tencent, Volcengine.
    key_format("AKIA ASIA ABIA ACCA", 16, ["‹AKIA{16}›", "ASIA_PACIFIC_SOUTHEAST_REGION"]),
    key_format("LTAI AKID AKLT", 12, ["‹LTAI{20}›", "ids start with LTAI"]),
    // Baidu, whose key has a slash in it.
    key_format("bce-v3/", 20, ["bce-v3/‹ALTAK-{21}/{40}›", "bce-v3/your-key"]),
    // GitHub and GitLab.
    key_format("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 16, ["‹ghp_{36}›", "ghp_xxxxxxxxxxxxxxxxxxxxxxxx"]),
    key_format("glpat- gldt- glrt- glptt- glcbt- GR1348941", 16, ["‹glpat-{20}›", "a glpat-prefixed token"]),
    // Slack.
    key_format("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", 10, ["‹xoxb-1234-5678-{24}›", "xoxb-your-bot-token"]),
    // Google.
    key_format("AIza ya29. GOCSPX-", 20, ["‹AIza{35}›", "keys start with AIza"]),
    // Package registries.
    key_format("npm_ pypi- rubygems_ dckr_pat_", 24, ["‹npm_{36}›", "npm_config_fetch_retry_maxtimeout"]),
    // SendGrid, Mailgun, Brevo, Twilio.
    key_format("SG. xkeysib-", 20, ["‹SG.{22}.{43}›", "SG.example.com"]),
    key_format("key- SK AC", 32, ["‹SK{32}›", "ACCESS_CONTROL_ALLOW_CREDENTIALS_V2"]),
    // Vault, DigitalOcean, Shopify, Square, Doppler, Supabase, Tailscale, Fly, age.
    key_format("hvs. hvb. dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp- sq0csp-", 20, ["‹hvs.{24}›", "hvs.example"]),
    key_format("dp.pt. dp.st. sbp_ sb_secret_ tskey- fo1_ AGE-SECRET-KEY-", 20, ["‹tskey-auth-{30}›", "sbp_client"]),
    // Linear, Notion, Atlassian, Figma, Postman, Grafana, Sentry, New Relic, Databricks.
    key_format("lin_api_ ntn_ secret_ ATATT figd_ PMAK-", 24, ["‹lin_api_{40}›", "secret_rotation_interval_in_days"]),
    key_format("glsa_ glc_ sntrys_ sntryu_ NRAK- dapi", 24, ["‹dapi{32}›", "dapi_staining_threshold_for_nuclei"]),
    // A JWT, whose header is base64 of `{"`.
    key_format("eyJ", 20, ["‹eyJ{17}.eyJ{30}.{43}›", "a JWT starts with eyJ"]),
    // Webhooks, where knowing the address is the right to post.
    key_format("hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", 16,
        ["https://hooks.slack.com/services/‹T01/B02/{24}›", "https://hooks.slack.com/services/..."]),
    key_format("discord.com/api/webhooks/ discordapp.com/api/webhooks/ office.com/webhookb2/", 16,
        ["https://discord.com/api/webhooks/‹123/{40}›", "https://discord.com/api/webhooks/{id}"]),
    key_format("/bot/v2/hook/ /bot/hook/ /webhook/send?key= /robot/send?access_token=", 12,
        ["https://open.feishu.cn/open-apis/bot/v2/hook/‹{8}-{12}›", "/robot/send?access_token=$TOKEN"]),
];

static PREFIXES: LazyLock<Needles<usize>> = LazyLock::new(|| {
    let each = |it: &'static KeyFormat| it.prefixes.split(' ').map(|prefix| (prefix, it.min_body));
    Needles::new(KEY_FORMATS.iter().flat_map(each))
});

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::from_iter(telegram(text));
    // How far each prefix has been followed, so that a word made of it is read once.
    let mut seen = HashMap::new();
    for (at, prefix, min_body) in PREFIXES.find(text) {
        let is_address = prefix.contains('/');
        let inside_word = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let seen = seen.entry(prefix).or_default();
        if at < *seen || (inside_word && !is_address && !text[..at].ends_with("\\n")) {
            continue;
        }
        let (start, joiners) = (at + prefix.len(), if is_address { "-_/@" } else { "-_.=" });
        let body =
            prefix_while(&text[start..], |c| c.is_ascii_alphanumeric() || joiners.contains(c));
        *seen = start + body.len();
        let body = body.trim_end_matches('.');
        if body.len() >= min_body && body.split(['-', '_', '.', '/', '=']).any(is_generated) {
            spans.push(if is_address { start } else { at }..start + body.len());
        }
    }
    spans
}

/// Whether a part of a token is neither a word nor a row of `x`, as names and placeholders are.
fn is_generated(part: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| part.as_bytes().iter().any(kind);
    let is_varied = part.bytes().any(|b| !part.as_bytes().starts_with(&[b]));
    is_varied
        && (part.len() >= 16 || (part.len() >= 8 && (has(u8::is_ascii_digit) || is_random(part))))
}

/// A bot's number, a colon, and a key that starts with `AA`.
fn telegram(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices(':').filter_map(|(at, _)| {
        let start = text[..at].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let key = prefix_while(&text[at + 1..], |c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let is_key = key.len() >= 30 && (key.starts_with("AA") || key.len() == 35);
        (is_key && (8..=12).contains(&(at - start))).then_some(start..at + 1 + key.len())
    })
}

#[test]
fn every_format_agrees_with_its_samples() {
    KEY_FORMATS.iter().for_each(|format| super::sample::check(find, format.samples));
}
