//! The words that tell talk about a secret from the secret itself. Each list is parted by spaces.

/// Words that hold a sentence together, and so are no part of a passphrase.
pub(super) const FUNCTION_WORDS: &str = "a an the this that these those it its is are was were be \
    been not no never always only also still now just in on at of for from to with by via as and \
    or but if when so too very has have had must should can will we you they our your their my \
    his her see ask use uses per each every same than then there here what which whatever once";

/// What people say about a secret, and the types and constants that code assigns to one.
pub(super) const DESCRIPTIONS: &str = "true false yes none null nil undefined empty blank unset \
    set string str text int bool boolean number varchar bytes any optional mandatory wrong \
    incorrect correct invalid valid weak strong long short simple secure insecure safe unsafe \
    random unique different new old stale fine ok good bad right unknown secret private public \
    sensitive hidden kept sent given written shown known taken forgotten lost broken gone reset \
    elsewhere somewhere plaintext plain todo tbd flag option argument parameter field prompt \
    login password passwd pass pwd token key value username user header auto default off \
    case-sensitive single-use one-time read-only write-only per-user confidential temporary \
    necessary enough identical static dynamic numeric visible include omit same-origin \
    vault keychain keyring bitwarden lastpass keepass env stdin bcrypt scrypt argon";

/// Names with digits in them that turn up beside the word "password" or "token".
pub(super) const TECHNICAL_NAMES: &str = "argon pbkdf sha md aes rsa ed ecdsa curve x hs rs es ps \
    sm base utf oauth tls ssl http ipv int uint pkcs chacha blake auth k ec s v rfc iso cve fido \
    cl o bip hmac log uuidv";

/// After a label, these make it the name of something else: a password *policy*, a token *file*.
pub(super) const ATTRIBUTES: &str = "file path dir name names id url uri endpoint hash hashing \
    algorithm alg type length len min max ttl expiry expires expiration lifetime timeout limit \
    count size budget policy field column table header prefix format regex pattern manager reset \
    rotation version env var ref arn page form service module class function fingerprint \
    auth support strength recovery rules checks changes bug fix commit branch ticket issue";

/// The same in Chinese, where no space parts the words.
pub(super) const CHINESE_ATTRIBUTES: &str = "哈希 加密 加盐 算法 长度 策略 规则 字段 文件 路径 目录 \
    名称 名字 变量 格式 有效期 过期 存 放在 写在 保管 管理 校验 组件 页面 接口 模块 服务 至少 最少 最多 \
    上限 数量 预算 指纹 提交 分支 类型 版本 前缀";

/// Before "token" or "key", these make it something that is not secret: a *page* token.
pub(super) const QUALIFIERS: &str =
    "public publishable page design color colour spacing theme cache 缓存 分区 幂等";

/// The same for a bare "key" only: a Redis key is a name, but a Redis token is a secret.
pub(super) const KEY_QUALIFIERS: &str = "pub primary foreign partition sort shard idempotency \
    object routing map index row redis s3 i18n translation gpg pgp host";

/// After these a number is an amount.
pub(super) const AMOUNTS: &str = "characters chars digits bytes bits seconds ms iterations \
    rounds times rows tokens";

/// Before long noise, these say that it is a digest, a public key or an identifier.
pub(super) const PUBLIC_DATA: &str = "sha sha1 sha256 sha384 sha512 md5 hash digest checksum \
    integrity fingerprint commit etag nonce h1 ssh-rsa ssh-ed25519 nistp256 public pubkey \
    certificate pk base64 id uuid cid address 公钥 哈希 摘要 指纹 校验 提交 地址";

/// Before a number, these say that it belongs to a thing and not to a person.
pub(super) const SERIAL_NUMBERS: &str = "order invoice tracking ticket build run job trace \
    transaction timestamp sku part serial seed 单 编 流水 交易 批次 时间戳 序列号";

/// Account names so usual that what is paired with one is a password.
pub(super) const USERS: &str = "admin administrator root sa guest test demo postgres ubuntu deploy";

/// What a placeholder calls itself.
pub(super) const PLACEHOLDERS: &str = "your xxx xxxx placeholder redacted here";

/// Whether the list has this word, in any case.
pub(super) fn lists(list: &str, word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    // `contains` rules most words out far faster than splitting does.
    list.contains(&word) && list.split(' ').any(|listed| listed == word)
}

/// Whether the text has a word of the list: an English one whole, a Chinese one anywhere.
pub(super) fn mentions(text: &str, list: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_letter = |c: char| c.is_ascii_alphabetic();
    list.split(' ').filter(|word| text.contains(word)).any(|word| {
        text.match_indices(word).any(|(at, _)| {
            let is_part =
                text[..at].ends_with(is_letter) || text[at + word.len()..].starts_with(is_letter);
            !word.is_ascii() || !is_part
        })
    })
}

/// Whether the last word of the text is on the list.
pub(super) fn ends_with_word(text: &str, list: &str) -> bool {
    let text = text.to_ascii_lowercase();
    list.split(' ').any(|word| {
        let is_whole =
            |rest: &str| !word.is_ascii() || !rest.ends_with(|c: char| c.is_ascii_alphabetic());
        text.strip_suffix(word).is_some_and(is_whole)
    })
}

/// "Hashed", "missing" and "protection" describe a password, and seldom are one.
pub(super) fn is_descriptive(word: &str) -> bool {
    ["ed", "ing", "ly", "able", "ible", "tion", "ment", "less"]
        .iter()
        .any(|ending| word.ends_with(ending))
}
