//! What each list of labels announces.

use crate::language::Phrases;
use crate::language::words::labels;

/// What a label announces, which decides what its value must look like.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SecretKind {
    /// Chosen by a person, so even a plain word may be one.
    Password,
    /// Generated, so it is long or mixed.
    Key,
    /// A word with many harmless senses: only noise counts.
    Ambiguous,
    /// "Pass", which is also a verb.
    Abbreviation,
    /// A row of plain words.
    Phrase,
    /// `user / password`.
    Login,
    /// The first half of `admin / password`.
    User,
    /// An HTTP scheme and its credentials.
    Authorization,
    /// `name=value; name=value`.
    Cookie,
    /// Several codes that each open an account once.
    Recovery,
    /// A short code of at least this many digits, right after its label.
    Code(usize),
    /// A personal number of at least this many digits.
    Number(usize),
}

pub(super) const LABELS: &[(Phrases, SecretKind)] = &[
    (labels::PASSWORD, SecretKind::Password),
    (labels::PASS, SecretKind::Abbreviation),
    (labels::KEY, SecretKind::Key),
    (labels::AMBIGUOUS, SecretKind::Ambiguous),
    (labels::PHRASE, SecretKind::Phrase),
    (labels::LOGIN, SecretKind::Login),
    (labels::USER, SecretKind::User),
    (labels::AUTHORIZATION, SecretKind::Authorization),
    (labels::COOKIE, SecretKind::Cookie),
    (labels::RECOVERY, SecretKind::Recovery),
    (labels::CODE, SecretKind::Code(4)),
    (labels::CARD_CODE, SecretKind::Code(3)),
    (labels::IDENTITY, SecretKind::Number(6)),
    (labels::ACCOUNT, SecretKind::Number(12)),
    (labels::PHONE, SecretKind::Number(7)),
];

#[test]
#[rustfmt::skip]
fn each_label_takes_its_secret_and_leaves_talk_alone() {
    for samples in [
        ["the password for staging is ‹swordfish›.", "the password is hashed with argon2"],
        ["DB_PASS=‹tiger›", "DB_PASS=$1"],
        ["user bob, pass: ‹tiger12›", "first pass: lint the sources"],
        ["密码改成了‹Abc12345›，别忘了", "密码是加盐后存储的"],
        ["the deploy token is ‹{12}›", "the token is in Vault"],
        ["SECRET_KEY=‹keyboardcat›", "SECRET_KEY=os.environ['SECRET_KEY']"],
        ["AccountName=shop;AccountKey=‹{86}==›;EndpointSuffix=x", "the private key is ~/.ssh/id_ed25519"],
        ["the signing key is ‹{10}›", "the signing key is Ed25519"],
        ["密钥为‹{12}›。", "密钥用 AES-256-GCM"],
        ["the Datadog key is ‹{20}›", "the cache key is {20}"],
        ["seed phrase: ‹ripple lunar oak velvet can tide mango frost echo pine lamp river›", "the seed phrase is kept in the safe at the office"],
        ["login admin / ‹hunter2›", "the login / logout flow"],
        ["Grafana has admin / ‹tiger12›", "roles are admin / editor"],
        ["Authorization: Basic ‹YTpi›", "Authorization: Bearer <token>"],
        ["Cookie: sid=‹{12}›; Path=/", "the cookie is SameSite=Strict"],
        ["the PIN is ‹4821›", "pin node to 2024"],
        ["the door code is ‹4821›", "the door code is on the wiki"],
        ["CVV ‹123›", "the CVV is 3 digits"],
        ["passport no. ‹X1234567›", "the passport expires 2030-05-11"],
        ["护照号‹E12345678›", "we use passport 0.7.0"],
        ["card number ‹1234-5678-9012-3456›", "the card is 320 px wide"],
        ["phone: ‹020 7946 0958›", "mobile release 2024-05-11"],
    ] {
        crate::redact::sample::check(super::find, samples);
    }
}
