//! A recorded tree in the DOT language.

use core::fmt::{self, Display, Write};

use super::{RecordedNode, Recording};
use crate::Fate;

const PREAMBLE: &str = r##"digraph search {
  graph [fontname="Helvetica", labeljust=l, color="#b0b0b0", style=rounded, ordering=out, nodesep=0.15, ranksep=0.35];
  node [fontname="Courier", fontsize=10, shape=box, style=rounded];
  edge [arrowsize=0.6];
"##;
const KEY: &str = "green: solution   dashed red: cut off   dotted grey: duplicate";

pub(super) struct Graphviz<'a>(pub(super) &'a Recording);

impl Display for Graphviz<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PREAMBLE)?;
        for (number, (title, nodes)) in self.0.passes().enumerate() {
            writeln!(f, "  subgraph cluster_{number} {{\n    label=\"{title}\";")?;
            for id in nodes {
                write_node(f, id, &self.0.nodes[id])?;
            }
            writeln!(f, "  }}")?;
        }
        match self.0.footnote() {
            Some(note) => writeln!(f, "  label=\"{KEY}   ({note})\";\n}}"),
            None => writeln!(f, "  label=\"{KEY}\";\n}}"),
        }
    }
}

fn write_node(f: &mut fmt::Formatter<'_>, id: usize, node: &RecordedNode) -> fmt::Result {
    let style = match node.fate {
        Fate::Goal => {
            r##"color="#1a7f37", penwidth=2, style="rounded,filled", fillcolor="#d2f4d9""##
        }
        _ if node.on_solution => r##"color="#1a7f37", penwidth=2"##,
        Fate::Expanded => r##"color="#333333""##,
        Fate::CutOff => r##"color="#c0392b", fontcolor="#c0392b", style="rounded,dashed""##,
        Fate::Duplicate => r##"color="#777777", fontcolor="#777777", style="rounded,dotted""##,
    };
    writeln!(
        f,
        "    n{id} [label=\"{}\\n{}\", {style}];",
        Escaped(&node.label),
        node.values
    )?;
    match node.parent {
        Some(parent) if node.on_solution => {
            writeln!(f, "    n{parent} -> n{id} [color=\"#1a7f37\", penwidth=2];")
        }
        Some(parent) => writeln!(f, "    n{parent} -> n{id};"),
        None => Ok(()),
    }
}

/// Text that stays text inside a quoted DOT string, which knows backslash escapes and entities.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '"' => f.write_str("\\\""),
            '\\' => f.write_str("\\\\"),
            '&' => f.write_str("&amp;"),
            '\n' => f.write_str("\\n"),
            c if c.is_control() => f.write_char(' '),
            c => f.write_char(c),
        })
    }
}
