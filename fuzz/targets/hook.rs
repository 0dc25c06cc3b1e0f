//! Whatever a hook reads, it prints JSON or nothing.

#![no_main]

use mem_fuzz::User;

thread_local! {
    static USER: User = {
        let user = User::default();
        user.home_with_rules();
        user
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let host = USER.with(|user| user.host.clone());
    if let Some(output) =
        mem_hooks::handle(std::io::Cursor::new(input.to_vec()), host, mem_fuzz::now())
    {
        let answer: serde_json::Value = serde_json::from_str(&output).unwrap();
        mem_fuzz::assert_fenced(
            answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default(),
        );
    }
});
