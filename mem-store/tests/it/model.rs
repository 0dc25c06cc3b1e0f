//! The built-in model, against the libraries that it replaces and against damage.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::{env, thread};

use mem_core::{Embedder, Embedding, Profile};
use mem_store::model::{DEFAULT_HUB, Error, Model, Progress, Source, prepare};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::tls::{RootCerts, TlsConfig};

use crate::soak::soak;

const PREPARED: &str = "granite-embedding-107m-multilingual-v1/model.bin";
const REVISION: &str = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5";

#[test]
fn an_empty_cache_has_no_model() {
    let cache = tempfile::tempdir().unwrap();
    assert!(Model::open(&cache.path().join("absent")).unwrap().is_none());
}

#[test]
fn a_truncated_file_is_named_with_its_remedy() {
    let cache = tempfile::tempdir().unwrap();
    for length in [0, 7, 4096, 200_000_000] {
        create_prepared(cache.path()).set_len(length).unwrap();
        assert_damaged(cache.path(), Model::open(cache.path()).unwrap_err());
    }
}

#[test]
fn a_folder_with_missing_or_wrong_files_is_refused() {
    let (cache, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let refusal =
        || prepare(cache.path(), &Source::Folder(folder.path().into()), &mut |_| {}).unwrap_err();
    let file = folder.path().join("tokenizer.json");
    assert!(matches!(refusal(), Error::Folder { path, .. } if path == file));
    fs::write(&file, "{}").unwrap();
    assert!(refusal().to_string().contains("SHA-256"));
    assert!(file.exists());
    assert!(Model::open(cache.path()).unwrap().is_none());
}

#[test]
#[ignore = "needs the model"]
fn vectors_match_sentence_transformers_alone_and_batched() {
    #[derive(Deserialize)]
    struct Reference {
        text: String,
        token_ids: Vec<u32>,
        vector: Vec<f32>,
    }
    let lines = include_str!("../data/reference-vectors.jsonl").lines();
    let references: Vec<Reference> =
        lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let model = model();
    let texts: Vec<_> = references.iter().map(|reference| reference.text.as_str()).collect();
    let batched = model.embed(&texts.repeat(3)).unwrap();
    assert_eq!(batched.len(), texts.len() * 3);
    for (Reference { text, token_ids, vector }, batched) in references.iter().cycle().zip(batched) {
        assert_eq!(&model.tokenize(text).unwrap(), token_ids, "{text}");
        let alone = &model.embed(&[text]).unwrap()[0];
        let cosine = alone.cosine(&Embedding::new(vector.clone()));
        assert!(cosine > 0.9999, "{cosine} for {text}");
        assert!(alone.cosine(&batched) > 0.99999, "{text}");
    }
}

#[test]
#[ignore = "needs the model"]
fn empty_and_huge_texts_are_embedded() {
    let model = model();
    assert_eq!(model.embed(&[]).unwrap(), []);
    let texts =
        [String::new(), "\0".repeat(100_000), "部署".repeat(1_000_000), "部署".repeat(1000)];
    let vectors = model.embed(&texts.each_ref().map(String::as_str)).unwrap();
    assert!(vectors.iter().all(|vector| (vector.cosine(vector) - 1.0).abs() < 1e-4));
    assert_eq!(vectors[2], vectors[3]);
}

#[test]
#[ignore = "needs the model"]
fn token_ids_match_the_tokenizers_crate() {
    let (model, oracle) = (model(), oracle());
    let fragment = prop_oneof![
        "(the|we|Use|deploy|PostgreSQL|never|running|café|naïve|don't|internationalisation)[ ,.]{0,2}",
        "(记住|这个项目|包管理器|以后|不要用|数据库|连接池|部署|的|，|。|：){1,5}",
        "(デプロイ|の前に|必ず|実行する|ﾃﾞｰﾀ|배포|하기 전에|데이터베이스|привет|مرحبا|नमस्ते|สวัสดี){1,3}",
        "(fn main\\(\\)|src/db/pool\\.rs|MAX_CONN|->|::|c\\+\\+|https://a\\.b/c\\?d=1|<s>|</s>|<pad>|<unk>|<mask>)",
        "[一-龥]{1,6}|[ぁ-ヿ]{1,6}|[가-힣]{1,4}|[ᄀ-ᇿ]{1,3}|[！-～]{1,5}",
        "[😀-🙏]{1,3}|👨‍👩‍👧|🇨🇳|👍🏽|❤️|[a-z][\u{300}-\u{36f}]{1,3}",
        "[ \t\r\n\u{a0}\u{3000}\u{2000}-\u{200f}\u{2028}\u{feff}\u{fffd}▁]{1,4}",
        "[\0-\u{1f}\u{7f}-\u{9f}]{1,2}",
        "[ -~]{1,12}|[0-9]{1,12}|={1,30}|a{1,30}",
        "\\PC{1,4}",
    ];
    for (cases, fragments) in [(soak(400, 4000), 0..16), (soak(5, 30), 300..1500)] {
        let config = Config { cases, ..Config::default() };
        let texts = prop::collection::vec(fragment.clone(), fragments)
            .prop_map(|fragments| fragments.concat());
        let outcome = TestRunner::new(config).run(&texts, |text| {
            let expected = oracle.encode_fast(text.trim(), true).unwrap();
            prop_assert_eq!(model.tokenize(&text).unwrap(), expected.get_ids());
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
#[ignore = "needs the model"]
fn damage_is_reported_and_repaired_once_by_two_at_a_time() {
    model();
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path();
    let spoil = |position| {
        let mut file = create_prepared(copy);
        fs::copy(cache().join(PREPARED), copy.join(PREPARED)).unwrap();
        file.seek(position).unwrap();
        file.write_all(&[0xff; 4096]).unwrap();
        Model::open(copy).unwrap().unwrap()
    };
    let (in_the_vocabulary, in_the_weights) = (SeekFrom::End(-5000), SeekFrom::Start(0));
    for position in [in_the_vocabulary, in_the_weights] {
        let spoiled = spoil(position);
        assert_damaged(copy, spoiled.embed(&["hello"]).unwrap_err());
        assert_damaged(copy, spoiled.verify().unwrap_err());
    }

    let source = Source::Folder(published(&["tokenizer.json", "model.safetensors"]));
    let repair = || {
        let mut steps = Vec::new();
        prepare(copy, &source, &mut |step| steps.push(step)).unwrap();
        steps
    };
    let steps = thread::scope(|scope| {
        [scope.spawn(repair), scope.spawn(repair)].map(|run| run.join().unwrap())
    });
    assert_eq!(steps.concat(), [Progress::Preparing]);
    assert_eq!(
        Model::open(copy).unwrap().unwrap().embed(&["hello"]).unwrap(),
        model().embed(&["hello"]).unwrap()
    );
}

fn create_prepared(cache: &Path) -> File {
    let path = cache.join(PREPARED);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    File::create(path).unwrap()
}

fn assert_damaged(cache: &Path, error: impl ToString) {
    let message = error.to_string();
    let named = message.contains(cache.to_str().unwrap()) && message.contains("model.bin");
    assert!(named && message.contains("run `mem init`"), "{message}");
}

fn cache() -> PathBuf {
    env::var_os("MEM_CACHE")
        .map_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"), PathBuf::from)
}

fn hub() -> String {
    env::var("HF_ENDPOINT").unwrap_or_else(|_| DEFAULT_HUB.to_owned())
}

fn model() -> Model {
    prepare(&cache(), &Source::Hub(hub()), &mut |_| {}).unwrap();
    assert!(!cache().join(PREPARED).with_file_name("downloads").exists());
    Model::open(&cache()).unwrap().unwrap()
}

/// A folder in the cache that holds these of the model's published files.
fn published(names: &[&str]) -> PathBuf {
    let folder = cache().join("published");
    fs::create_dir_all(&folder).unwrap();
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let tls = tls.unversioned_rustls_crypto_provider(provider.into());
    let agent = ureq::Agent::config_builder().tls_config(tls.build()).build().new_agent();
    for name in names.iter().filter(|name| !folder.join(name).exists()) {
        let url = format!("{}/{}/resolve/{REVISION}/{name}", hub(), Profile::builtin().name());
        let mut file = tempfile::NamedTempFile::new_in(&folder).unwrap();
        std::io::copy(&mut agent.get(url).call().unwrap().into_body().into_reader(), &mut file)
            .unwrap();
        file.persist(folder.join(name)).unwrap();
    }
    folder
}

/// The published tokeniser, cutting at the model's limit, with its special tokens made unspellable.
fn oracle() -> tokenizers::Tokenizer {
    let json = fs::read(published(&["tokenizer.json"]).join("tokenizer.json")).unwrap();
    let mut json: Value = serde_json::from_slice(&json).unwrap();
    for special in std::mem::take(json["added_tokens"].as_array_mut().unwrap()) {
        let id = special["id"].as_u64().unwrap() as usize;
        json["model"]["vocab"][id][0] = json!(format!("special {id}"));
    }
    json["truncation"] = json!({ "max_length": 512, "strategy": "LongestFirst", "stride": 0 });
    json.to_string().parse().unwrap()
}
