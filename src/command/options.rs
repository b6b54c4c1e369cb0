//! The command line.

use crate::check::{Format, Kind};
use crate::engine::kinds::{kind, kinds};
use crate::report::Value;
use crate::report::wording::listing;
use indexmap::IndexMap;
use lexopt::{Arg, Parser, ValueExt};
use std::ffi::OsString;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: willitfit [FILE|FOLDER...] [options] [-- ARGS...]

Checks the Ray and YARN requests and jobs in each file or folder, or in standard input.

  --kind K           the kind of request, where the content does not tell
  --nodes F          Ray's nodes: a KubeRay manifest, ray.nodes(), ray list nodes or ray status -v
  --api A            whose rules Ray requests follow: python or java
  --target T         what call options are for: task or actor
  --copies N         how many of a placement group run together
  --cluster F        YARN's nodes or total: a /cluster/nodes or /cluster/metrics reply, or a resource
  --partitions F     the total of each node label, as JSON
  --settings F       a file of Hadoop or Spark keys, or a folder of them; repeat it, and later ones win
  --queue Q          the YARN queue that it is sent to
  --sent-as S        how a sizing is sent: scheduling-request or resource-request
  --previous F       the scheduler file that is running now, to judge a refresh
  --existing F       reservations that were granted before: a REST list
  --set NAME=VALUE   a value that is only known at run time; repeat it
  --env NAME=VALUE   a variable of the program's environment; repeat it
  -- ARGS...         the program's own arguments
  --format F         text, json or github
  --print F          print each request as python, java, curl, xml, properties or json, unless there is an error
  --fix              apply the safe fixes in place; from standard input, print the fixed text
  --strict           also fail on a warning, or on a check that was skipped
  --explain RULE     describe a rule
  --help, --version

Exit status: 0 with no error, 1 with one, 2 when it could not run.
";

/// The context keys that are given as files, each by the option of the same name.
const CONTEXT_FILES: [&str; 6] = ["nodes", "cluster", "partitions", "settings", "previous", "existing"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
    Github,
}

#[derive(Default)]
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub kind: Option<&'static Kind>,
    pub context_files: IndexMap<&'static str, Vec<PathBuf>>,
    /// The part of the context that is written on the command line itself.
    pub context: IndexMap<&'static str, Value>,
    pub format: OutputFormat,
    pub print: Option<Format>,
    pub fix: bool,
    pub strict: bool,
    pub explain: Option<String>,
    pub help: bool,
    pub version: bool,
}

impl Options {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, lexopt::Error> {
        let (mut options, mut parser) = (Self::default(), Parser::from_args(arguments));
        loop {
            if let Some(mut rest) = parser.try_raw_args()
                && rest.next_if(|argument| argument == "--").is_some()
            {
                let args = rest.map(|argument| argument.string().map(Value::from)).collect::<Result<_, _>>()?;
                options.context.insert("args", Value::List(args));
            }
            match parser.next()? {
                None => return Ok(options),
                Some(Arg::Value(path)) => options.paths.push(path.into()),
                Some(Arg::Short('h')) => options.help = true,
                Some(Arg::Long(name)) => options.take(&String::from(name), &mut parser)?,
                Some(other) => return Err(other.unexpected()),
            }
        }
    }

    fn take(&mut self, name: &str, parser: &mut Parser) -> Result<(), lexopt::Error> {
        if let Some(key) = CONTEXT_FILES.into_iter().find(|&key| key == name) {
            self.context_files.entry(key).or_default().push(parser.value()?.into());
            return Ok(());
        }
        let mut text = || parser.value()?.string();
        match name {
            "kind" => self.kind = Some(kind_named(&text()?)?),
            "api" => self.give("api", text()?),
            "target" => self.give("target", text()?),
            "queue" => self.give("queue", text()?),
            "sent-as" => self.give("sentAs", text()?),
            "copies" => self.give("copies", copies(&text()?)?),
            "set" => self.assign("values", &text()?)?,
            "env" => self.assign("env", &text()?)?,
            "format" => self.format = output_format(&text()?)?,
            "print" => self.print = Some(print_format(&text()?)?),
            "explain" => self.explain = Some(text()?),
            "fix" => self.fix = true,
            "strict" => self.strict = true,
            "help" => self.help = true,
            "version" => self.version = true,
            _ => return Err(format!("There is no option --{name}. A program's own arguments go after --.").into()),
        }
        Ok(())
    }

    fn give(&mut self, key: &'static str, value: impl Into<Value>) {
        self.context.insert(key, value.into());
    }

    /// Adds `NAME=VALUE` to the map under `key`. The last of a name wins.
    fn assign(&mut self, key: &'static str, assignment: &str) -> Result<(), String> {
        let Some((name, value)) = assignment.split_once('=').filter(|(name, _)| !name.is_empty()) else {
            return Err(format!("{} takes NAME=VALUE, not {assignment}.", option_for(key)));
        };
        if let Value::Map(entries) = self.context.entry(key).or_insert(Value::Map(Vec::new())) {
            entries.retain(|(earlier, _)| earlier != name);
            entries.push((name.to_owned(), value.into()));
        }
        Ok(())
    }
}

/// How a context key is given on the command line.
pub fn option_for(key: &str) -> String {
    match key {
        "values" => "--set".into(),
        "args" => "-- ARGS".into(),
        "sentAs" => "--sent-as".into(),
        "files" => "the files that it names".into(),
        _ => format!("--{key}"),
    }
}

fn kind_named(name: &str) -> Result<&'static Kind, String> {
    let names = || listing(kinds().map(|kind| kind.name), "and");
    kind(name).ok_or_else(|| format!("{name} is not a kind. The kinds are {}.", names()))
}

fn copies(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| format!("--copies takes a number, not {text}."))
}

fn output_format(name: &str) -> Result<OutputFormat, String> {
    match name {
        "text" => Ok(OutputFormat::Text),
        "json" => Ok(OutputFormat::Json),
        "github" => Ok(OutputFormat::Github),
        _ => Err(format!("--format takes text, json or github, not {name}.")),
    }
}

fn print_format(name: &str) -> Result<Format, String> {
    name.parse().map_err(|_| format!("--print takes python, java, curl, xml, properties or json, not {name}."))
}
