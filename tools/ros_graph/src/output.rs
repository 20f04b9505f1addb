//! Writes results to stdout, and warnings and progress to stderr.

use crate::os;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::fd::AsFd;

const ERASE_LINE: &str = "\r\x1b[K";
const MAX_STREAM_BUFFER_BYTES: usize = 1 << 20;

/// The label at the start of a message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
    Ok,
    Failed,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Ok => "ok",
            Self::Failed => "failed",
        }
    }

    fn get_ansi_color(self) -> u8 {
        match self {
            Self::Error | Self::Failed => 31,
            Self::Warning => 33,
            Self::Note => 36,
            Self::Ok => 32,
        }
    }
}

fn supports_ansi_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Standard output. A closed pipe is not an error, and does not change the exit status.
pub struct Output {
    file: File,
    buffer: Vec<u8>,
    has_color: bool,
}

impl Output {
    pub fn new() -> Result<Self> {
        let stdout = io::stdout().as_fd().try_clone_to_owned();
        let file = File::from(stdout.context("cannot write the output")?);
        let is_color_disabled = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Ok(Self {
            has_color: supports_ansi_escapes(&file) && !is_color_disabled,
            file,
            buffer: vec![],
        })
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    pub fn write_line(&mut self, line: impl AsRef<str>) {
        self.write_bytes(line.as_ref().as_bytes());
        self.write_bytes(b"\n");
    }

    /// Returns `message` prefixed with `level`, which is colored on a terminal.
    pub fn format_message(&self, level: Level, message: &str) -> String {
        match self.has_color {
            true => {
                format!("\x1b[1;{}m{}:\x1b[0m {message}", level.get_ansi_color(), level.as_str())
            }
            false => format!("{}: {message}", level.as_str()),
        }
    }

    pub fn write_message(&mut self, level: Level, message: &str) {
        self.write_line(self.format_message(level, message));
    }

    pub fn flush(&mut self) -> Result<()> {
        let buffer = std::mem::take(&mut self.buffer);
        let mut remaining_bytes = &buffer[..];
        // Unlike write_all, this lets a stop signal interrupt a write to a full pipe.
        while !remaining_bytes.is_empty() {
            match self.file.write(remaining_bytes) {
                Ok(written_count)
                    if written_count < remaining_bytes.len() && os::is_stop_requested() =>
                {
                    break;
                }
                Ok(written_count) => remaining_bytes = &remaining_bytes[written_count..],
                Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
                Err(error) if error.kind() != ErrorKind::Interrupted => {
                    return Err(error).context("cannot write the output");
                }
                Err(_) if os::is_stop_requested() => break,
                Err(_) => {}
            }
        }
        Ok(())
    }

    pub fn is_closed(&self) -> bool {
        os::is_closed(&self.file)
    }
}

/// Streams output that is too large to buffer.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() >= MAX_STREAM_BUFFER_BYTES {
            Write::flush(self)?;
        }
        self.write_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Output::flush(self).map_err(|error| io::Error::other(format!("{error:#}")))
    }
}

/// Prints a line on stderr. A write error is ignored, because it cannot be reported.
pub fn print_warning(message: &str) {
    let _ = writeln!(io::stderr(), "ros_graph: {message}");
}

/// A status line on stderr, if that is a terminal. It is erased on drop.
#[derive(Default)]
pub struct Progress {
    text: String,
}

impl Progress {
    pub fn set_text(&mut self, text: String) {
        if text != self.text && supports_ansi_escapes(&io::stderr()) {
            let _ = write!(io::stderr(), "{ERASE_LINE}{text}");
            self.text = text;
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.set_text(String::new());
    }
}
