//! A program that the user has started, watched from a thread so that the window never waits for it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::capture::{Launch, Progress, Session};
use crate::files;

const POLL: Duration = Duration::from_millis(20);
/// After this, it says what a capture is waiting for.
const QUIET: Duration = Duration::from_secs(4);

pub enum News {
    Saved(PathBuf),
    StillWaiting(String),
    Failed(String),
    Ended,
}

/// Dropping it ends the program.
pub struct Program {
    pub news: Receiver<News>,
    /// Each message asks for a frame.
    requests: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// A line as a shell would split it, with `NAME=VALUE` words first and `~` for the home folder.
/// No shell runs it.
pub fn command(line: &str, folder: &str) -> Result<Command, String> {
    let words = shlex::split(line).ok_or("a quote in the command is not closed")?;
    if let Some(word) =
        words.iter().find(|word| ["&&", "||", "|", ";", ">", "<"].contains(&word.as_str()))
    {
        return Err(format!("`{word}` needs a shell: put the line in a script, or in sh -c '…'"));
    }
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let variables =
        words.iter().map_while(|word| word.split_once('=').filter(|(name, _)| is_name(name)));
    let mut rest =
        words.iter().skip(variables.clone().count()).map(|word| files::at_home(Path::new(word)));
    let mut command = Command::new(rest.next().ok_or("type the program's command first")?);
    command.args(rest).envs(variables).stdin(Stdio::null());
    if !folder.trim().is_empty() {
        let folder = files::at_home(Path::new(folder.trim()));
        if !folder.is_dir() {
            return Err(format!("there is no folder {}", folder.display()));
        }
        command.current_dir(folder);
    }
    Ok(command)
}

impl Program {
    /// Each frame is saved in `folder` under a new number. `wake` is called with each piece of news.
    pub fn start(
        launch: Launch,
        folder: PathBuf,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, String> {
        let due = launch.frame.map(|_| Instant::now());
        let session = Session::start(launch).map_err(|error| error.0)?;
        let ((requests, asked), (sender, news)) = (channel(), channel());
        let tell = move |news| sender.send(news).map_or((), |()| wake());
        let thread = std::thread::spawn(move || watch(session, due, &asked, &folder, &tell));
        Ok(Self { news, requests: Some(requests), thread: Some(thread) })
    }

    pub fn request(&self) {
        // If the program has just ended, the news of that is on its way.
        let _ = self.requests.as_ref().map(|requests| requests.send(()));
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// `due` is when the frame that is being waited for was asked for.
fn watch(
    mut session: Session,
    mut due: Option<Instant>,
    asked: &Receiver<()>,
    folder: &Path,
    tell: &dyn Fn(News),
) {
    loop {
        let requested = match asked.recv_timeout(POLL) {
            Ok(()) => session.request().inspect(|()| due = Some(Instant::now())),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let saved = match requested.and_then(|()| session.poll()) {
            Ok(Progress::Waiting) => {
                if let Some(why) =
                    session.obstacle().filter(|_| due.is_some_and(|due| due.elapsed() > QUIET))
                {
                    due = Some(Instant::now());
                    tell(News::StillWaiting(why));
                }
                continue;
            }
            Ok(Progress::Ended) => return tell(News::Ended),
            Err(error) => Err(error.0),
            Ok(Progress::Captured(capture, _)) => {
                files::write_new(folder, files::FRAME_EXTENSION, &capture.pack())
                    .map_err(|error| error.0)
            }
        };
        due = None;
        tell(saved.map_or_else(News::Failed, News::Saved));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_as_a_shell_would_and_never_given_to_one() {
        let typed = command("MODE='a b' ./game --level=2 'my map' $HOME *", "").unwrap();
        assert_eq!(typed.get_program(), "./game");
        assert_eq!(typed.get_args().collect::<Vec<_>>(), ["--level=2", "my map", "$HOME", "*"]);
        assert_eq!(typed.get_envs().collect::<Vec<_>>(), [("MODE".as_ref(), Some("a b".as_ref()))]);
        for (line, folder, cause) in [
            ("", "", "type"),
            ("A=1", "", "type"),
            ("game 'x", "", "quote"),
            ("make && ./game", "", "shell"),
            ("game", "no such folder", "no folder"),
        ] {
            assert!(command(line, folder).unwrap_err().contains(cause), "{line}");
        }
    }
}
