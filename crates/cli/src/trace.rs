//! `--trace` and `--trace-nodes`.

use std::path::PathBuf;

use deepen_search::TraceFormat;

use crate::output::trace_path;

const PICTURE_NODES: usize = 1_000;
const LOG_NODES: usize = 100_000;

/// Where to write the tree of a search.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct TraceArgs {
    /// Write the first search's tree: a picture for .svg, Graphviz for .dot, else an indented log
    #[arg(id = "trace", long = "trace", value_name = "FILE", help_heading = "Output", value_parser = trace_path())]
    pub(crate) path: Option<PathBuf>,
    /// The most nodes to trace [default: 1000 for a picture or Graphviz, 100000 for a log]
    #[arg(long, value_name = "N", requires = "trace", help_heading = "Output")]
    trace_nodes: Option<usize>,
}

impl TraceArgs {
    /// The form that the file's extension asks for, and the most nodes to record.
    pub(crate) fn form(&self) -> Option<(TraceFormat, usize)> {
        let extension = self.path.as_ref()?.extension().unwrap_or_default();
        let format = TraceFormat::from_extension(&extension.to_string_lossy());
        Some((format, self.trace_nodes.unwrap_or(trace_nodes(format))))
    }
}

/// The most nodes to record in this format, unless the user says otherwise.
pub fn trace_nodes(format: TraceFormat) -> usize {
    match format {
        TraceFormat::Log => LOG_NODES,
        TraceFormat::Dot | TraceFormat::Svg => PICTURE_NODES,
    }
}
