//! What can go wrong in OpenGL.

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// No display, no driver, or no OpenGL 4.5.
    #[error("{0}")]
    NoContext(String),
    #[error("the driver ran out of memory; lower the size or the sample count")]
    OutOfMemory,
    #[error("{shader} does not compile:\n{log}")]
    Compile { shader: String, log: String },
    #[error("a pass gives its shader's `{0}` nothing of the right kind")]
    Unbound(String),
    #[error("{0}")]
    Limit(String),
    #[error("OpenGL error: {0}")]
    Driver(String),
    /// The context is lost, with all that it held.
    #[error(
        "the GPU was reset. A driver does that when a draw takes too long, in this program or \
         another: try a smaller size, fewer samples or a simpler shader"
    )]
    Reset,
    /// The job that this context serves was cancelled.
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T, E = GpuError> = std::result::Result<T, E>;
