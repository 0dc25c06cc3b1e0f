//! Redaction ends, and finds nothing more in its own result.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let redactor = mem_core::Redactor::default();
    let once = redactor.redact(text);
    assert_eq!(redactor.redact(&once), once);
});
