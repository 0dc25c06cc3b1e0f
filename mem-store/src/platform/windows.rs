//! What the standard library does on Windows only behind unstable features.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null;

use windows_sys::Win32::Foundation::{CloseHandle, FALSE};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
    CREATE_UNICODE_ENVIRONMENT, CreateProcessW, PROCESS_INFORMATION, STARTF_USESTDHANDLES,
    STARTUPINFOW,
};

/// What Unix calls the inode number.
pub(super) fn file_index(path: &Path) -> io::Result<u64> {
    let handle = winapi_util::Handle::from_path_any(path)?;
    Ok(winapi_util::file::information(handle)?.file_index())
}

/// A group of its own, and a console that has no window.
pub(super) const DETACHED: u32 = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;

/// Starts a process that inherits no handle.
///
/// Null streams would not do: a child gets every inheritable handle, and a shell between the client
/// and the hook leaves copies of the client's pipes among them.
pub(super) fn start(
    program: &Path,
    verb: &str,
    folder: &Path,
    variables: &[(&str, &Path)],
) -> io::Result<()> {
    // No path holds a quotation mark.
    let line: [&OsStr; 4] = ["\"".as_ref(), program.as_ref(), "\" ".as_ref(), verb.as_ref()];
    let mut line = wide(OsString::from_iter(line));
    let (program, folder, block) = (wide(program), wide(folder), environment_block(variables));
    // The three streams are given as none, or the system may copy this process's.
    let cb = size_of::<STARTUPINFOW>() as u32;
    let startup = STARTUPINFOW { cb, dwFlags: STARTF_USESTDHANDLES, ..Default::default() };
    let mut process = PROCESS_INFORMATION::default();
    #[expect(unsafe_code)]
    // SAFETY: Each string ends in a NUL and the block in two, and all outlive the call. The handles
    // that it returns are closed once, and never used.
    unsafe {
        let started = CreateProcessW(
            program.as_ptr(),
            line.as_mut_ptr(),
            null(),
            null(),
            FALSE,
            DETACHED | BELOW_NORMAL_PRIORITY_CLASS | CREATE_UNICODE_ENVIRONMENT,
            block.as_ptr().cast(),
            folder.as_ptr(),
            &startup,
            &mut process,
        );
        if started == FALSE {
            return Err(io::Error::last_os_error());
        }
        CloseHandle(process.hThread);
        CloseHandle(process.hProcess);
    }
    Ok(())
}

/// This process's variables and `added`, in the order of their names, whose case does not count.
fn environment_block(added: &[(&str, &Path)]) -> Vec<u16> {
    let added = added.iter().map(|(name, value)| (name.into(), value.into()));
    let entries = std::env::vars_os().chain(added).map(|(name, value)| {
        (name.to_ascii_uppercase(), wide([name, value].join(OsStr::new("="))))
    });
    BTreeMap::from_iter(entries).into_values().flatten().chain([0]).collect()
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
