//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::process::ExitCode;

use crate::capture::CaptureError;
use crate::files::FileError;
use crate::gpu::GpuError;
use crate::render::RenderError;
use crate::settings::SettingsError;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input or arguments.
    #[error("{0}")]
    Input(String),
    /// No usable OpenGL 4.5, or no display.
    #[error("{0}")]
    Driver(String),
}

impl Failure {
    pub fn input(why: impl Display) -> Self {
        Self::Input(why.to_string())
    }

    pub fn status(&self) -> ExitCode {
        match self {
            Self::Input(_) => 2.into(),
            Self::Driver(_) => 3.into(),
        }
    }
}

impl From<GpuError> for Failure {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::OutOfMemory | GpuError::Limit(_) => Self::input(error),
            _ => Self::Driver(error.to_string()),
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Gpu(error) => error.into(),
            RenderError::Refused(why) | RenderError::Shader(why) => Self::Input(why),
        }
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        Self::input(error)
    }
}

impl From<CaptureError> for Failure {
    fn from(error: CaptureError) -> Self {
        Self::input(error)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::input(error)
    }
}
