//! Any file is imported or refused, under each name that picks an importer.

#![no_main]

use mem_fuzz::User;

thread_local! {
    static USER: User = User::default();
}

libfuzzer_sys::fuzz_target!(|content: &[u8]| USER.with(|user| {
    let memory = user.project.join("memory");
    std::fs::create_dir_all(&memory).unwrap();
    let files = [user.project.join("rules.md"), memory.join("MEMORY.md"), memory.join("note.md")];
    files.iter().for_each(|file| std::fs::write(file, content).unwrap());
    for path in [&files[0], &memory] {
        // A refusal is a right answer too. Only a panic, a hang or too much memory is a finding.
        let _ = mem_cli::try_import(user.host.clone(), &user.project, path);
    }
}));
