fn main() -> std::process::ExitCode {
    samplescope::run()
}
