//! Files that are still being written.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::NamedTempFile;

/// Starts the name of every draft.
pub(crate) const PREFIX: &str = ".sfn-draft";
/// What a shell reports of a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A hidden file that takes its target's place once it is whole. An error or Ctrl-C removes it.
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    _listing: Listing,
}

impl Draft {
    pub(crate) fn of(target: PathBuf) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        // This is refused where the caller has Ctrl-C ignored, and then there is nothing to do.
        HANDLER.call_once(|| drop(ctrlc::try_set_handler(remove_all_and_exit)));

        let mut listed = listed();
        let folder = target.parent().unwrap_or(&target);
        // Created as any file is, since tempfile's own are for their owner only.
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .make_in(folder, |draft| File::create_new(draft))?;
        listed.insert(file.path().to_owned());
        Ok(Draft {
            _listing: Listing(file.path().to_owned()),
            file,
            target,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        // Or Ctrl-C could remove the file first, and this would report an error.
        let _listed = listed();
        self.file.persist(self.target)?;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A draft's entry among those that Ctrl-C removes.
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        listed().remove(&self.0);
    }
}

fn listed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_all_and_exit() {
    // The lock is held to the end, so that no new draft is made.
    let listed = listed();
    for path in listed.iter() {
        let _ = fs::remove_file(path);
    }
    // A shell stops its script only if the command died of the signal, and not for a status.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    process::exit(INTERRUPTED);
}
