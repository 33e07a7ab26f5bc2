//! Running a job without the GIL, so that Ctrl-C stops it and a forked process can do it too.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use isofront::{Error, Progress};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A job on fewer cells is over before anyone could interrupt it.
const WORTH_WATCHING: usize = 1 << 18;
const BETWEEN_LOOKS: Duration = Duration::from_millis(30);

pyo3::create_exception!(
    isofront,
    NoRoute,
    PyValueError,
    "There is no way between the ends, or none were found."
);

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();

pub fn note_process() {
    FIRST_PROCESS.get_or_init(std::process::id);
}

/// Rayon's own threads do not survive a fork, so a forked process has a pool of its own.
fn on_threads<T: Send>(job: impl FnOnce() -> isofront::Result<T> + Send) -> isofront::Result<T> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let process = std::process::id();
    if FIRST_PROCESS.get() == Some(&process) {
        return job();
    }
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = match *slot {
        Some((owner, pool)) if owner == process => pool,
        _ => Box::leak(Box::new(ThreadPoolBuilder::new().build().map_err(std::io::Error::other)?)),
    };
    *slot = Some((process, pool));
    drop(slot);
    pool.install(job)
}

/// Runs a job on about so many cells. Its progress callback cancels it if a signal's handler raises.
pub fn run<T: Send>(
    py: Python,
    cells: usize,
    job: impl FnOnce(Progress) -> isofront::Result<T> + Send,
) -> PyResult<T> {
    if cells < WORTH_WATCHING {
        return py.detach(|| on_threads(|| job(Progress::default()))).map_err(exception);
    }
    let stop = Arc::new(AtomicBool::new(false));
    let is_stopped = stop.clone();
    let progress = Progress::new(move |_| {
        if is_stopped.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    py.detach(|| {
        std::thread::scope(|scope| {
            let (is_running, ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _is_running = is_running;
                on_threads(|| job(progress))
            });
            while ended.recv_timeout(BETWEEN_LOOKS) == Err(mpsc::RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map_err(exception)
        })
    })
}

pub fn exception(error: Error) -> PyErr {
    match error.cause() {
        Error::Io(cause) => match cause.raw_os_error().filter(|_| cfg!(unix)) {
            Some(code) => PyOSError::new_err((code, error.to_string())),
            None => std::io::Error::new(cause.kind(), error.to_string()).into(),
        },
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::NoMaze(_) => NoRoute::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
