//! The words that announce a secret.

/// What a label announces, which decides what its value must look like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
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
    /// A short code of at least this many digits, right after its label.
    Code(usize),
    /// A personal number of at least this many digits.
    Number(usize),
}

pub(super) struct Label {
    /// Alternatives in lower case, parted by `|`.
    pub(super) names: &'static str,
    pub(super) class: Class,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read the samples"))]
    samples: [&'static str; 2],
}

const fn label(names: &'static str, class: Class, samples: [&'static str; 2]) -> Label {
    Label { names, class, samples }
}

#[rustfmt::skip]
pub(super) const LABELS: &[Label] = &[
    label("password|passwd|passphrase|passcode|pass phrase|pwd|pw|psk|identified by", Class::Password,
        ["the password for staging is ‹swordfish›.", "the password is hashed with argon2"]),
    label("pass=|_pass|requirepass|masterauth|storepass|keypass|secret=|passwords are|basic auth", Class::Password,
        ["DB_PASS=‹tiger›", "DB_PASS=$1"]),
    label("pass", Class::Abbreviation, ["user bob, pass: ‹tiger12›", "first pass: lint the sources"]),
    label("密码|密碼|口令|暗号|授权码|パスワード|비밀번호", Class::Password, ["密码改成了‹Abc12345›，别忘了", "密码是加盐后存储的"]),
    label("token|secret|credential|credentials|bearer|apikey|api key|api_key|api-key", Class::Key,
        ["the deploy token is ‹{12}›", "the token is in Vault"]),
    label("accesskey|access key|access_key|access-key|secretkey|secret key|secret_key|secret-key", Class::Key,
        ["SECRET_KEY=‹keyboardcat›", "SECRET_KEY=os.environ['SECRET_KEY']"]),
    label("accountkey|appkey|app_key|privatekey|private key|private_key|license key|licence key", Class::Key,
        ["AccountName=shop;AccountKey=‹{86}==›;EndpointSuffix=x", "the private key is ~/.ssh/id_ed25519"]),
    label("encryption key|encryption_key|signing key|signing_key|master key|master_key|_auth|totp seed", Class::Key,
        ["the signing key is ‹{10}›", "the signing key is Ed25519"]),
    label("密钥|秘钥|密鑰|金鑰|私钥|令牌|凭证|凭据|激活码", Class::Key, ["密钥为‹{12}›。", "密钥用 AES-256-GCM"]),
    label("key|sk|ak|auth|salt|盐|sig=|signature=|basic|sessionid|session_id|jsessionid|phpsessid", Class::Ambiguous,
        ["the Datadog key is ‹{20}›", "the cache key is {20}"]),
    label("passphrase|pass phrase|recovery phrase|seed phrase|seed words|recovery words|mnemonic|助记词|恢复短语", Class::Phrase,
        ["seed phrase: ‹ripple lunar oak velvet can tide mango frost echo pine lamp river›", "the seed phrase is kept in the safe at the office"]),
    label("login|log in|logon|sign in|creds|credentials|account|user|username|账号|帐号|账户|用户名|登录", Class::Login,
        ["login admin / ‹hunter2›", "the login / logout flow"]),
    label("admin|root", Class::User, ["Grafana has admin / ‹tiger12›", "roles are admin / editor"]),
    label("authorization", Class::Authorization, ["Authorization: Basic ‹YTpi›", "Authorization: Bearer <token>"]),
    label("cookie", Class::Cookie, ["Cookie: sid=‹{12}›; Path=/", "the cookie is SameSite=Strict"]),
    label("pin|otp|backup code|backup codes|recovery code|recovery codes|verification code|2fa code|验证码|恢复码",
        Class::Code(4), ["the PIN is ‹4821›", "pin node to 2024"]),
    label("door code|access code|unlock code|gate code|alarm code|safe combination|lock combination|门禁码",
        Class::Code(4), ["the door code is ‹4821›", "the door code is on the wiki"]),
    label("cvv|cvc|cvv2|security code|安全码", Class::Code(3), ["CVV ‹123›", "the CVV is 3 digits"]),
    label("passport|ssn|social security|national id|id card|id number|driver's license|driver's licence|tax id|national insurance",
        Class::Number(6), ["passport no. ‹X1234567›", "the passport expires 2030-05-11"]),
    label("护照|身份证|证件号|驾照|驾驶证|社保号|通行证",
        Class::Number(6), ["护照号‹E12345678›", "we use passport 0.7.0"]),
    label("card|visa|mastercard|amex|iban|bank account|account number|卡号|银行卡|信用卡|储蓄卡|银行账号",
        Class::Number(12), ["card number ‹1234-5678-9012-3456›", "the card is 320 px wide"]),
    label("phone|telephone|mobile|cell|tel|fax|whatsapp|call me|reach me|my number|电话|電話|手机|手機|座机|联系方式",
        Class::Number(7), ["phone: ‹020 7946 0958›", "mobile release 2024-05-11"]),
];

#[test]
fn every_label_agrees_with_its_samples() {
    LABELS.iter().for_each(|label| crate::redact::sample::check(super::find, label.samples));
}
