//! The command line.

use super::exclusions::Exclusions;
use crate::check::{Format, Kind};
use crate::engine::kinds::{kind, kinds, rules};
use crate::report::spelling::closest;
use crate::report::wording::listing;
use crate::report::{Rule, Value};
use indexmap::IndexMap;
use lexopt::{Arg, Parser, ValueExt};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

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
  --no-strict        undo a settings file's strict
  --ignore RULE      leave out the problems of a rule; repeat it
  --exclude PATTERN  leave out the files and folders that match, even if they are named; repeat it
  --allow-empty      succeed when no file holds a request
  --config F         the file of settings, in place of the nearest willitfit.toml or pyproject.toml
  --no-config        read no file of settings
  --explain RULE     describe a rule
  --help, --version

Exit status: 0 with no error, 1 with one, 2 when it could not run.
";

pub const STANDARD_INPUT: &str = "-";

/// The context keys that are given as files, each by the option of the same name.
pub const CONTEXT_FILES: [&str; 6] = ["nodes", "cluster", "partitions", "settings", "previous", "existing"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
    Github,
}

/// Which file of settings is read.
#[derive(Default)]
pub enum Config {
    #[default]
    Nearest,
    Named(PathBuf),
    Skipped,
}

#[derive(Default)]
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub kind: Option<&'static Kind>,
    pub context_files: IndexMap<&'static str, Vec<PathBuf>>,
    /// The part of the context that is not in files.
    pub context: IndexMap<&'static str, Value>,
    pub format: OutputFormat,
    pub print: Option<Format>,
    pub fix: bool,
    pub strict: bool,
    pub allow_empty: bool,
    pub ignored: Vec<&'static str>,
    pub exclusions: Exclusions,
    pub config: Config,
    pub explain: Option<String>,
    pub help: bool,
    pub version: bool,
}

impl Options {
    /// Lays a command line over these. It adds to the rules, patterns, values and variables, and replaces all else.
    pub fn overridden_by(mut self, arguments: &[OsString]) -> Result<Self, String> {
        let earlier_files = std::mem::take(&mut self.context_files);
        self.parse(Parser::from_args(arguments)).map_err(|error| error.to_string())?;
        for (key, paths) in earlier_files {
            self.context_files.entry(key).or_insert(paths);
        }
        Ok(self)
    }

    fn parse(&mut self, mut parser: Parser) -> Result<(), lexopt::Error> {
        loop {
            if let Some(mut rest) = parser.try_raw_args()
                && rest.next_if(|argument| argument == "--").is_some()
            {
                let args = rest.map(|argument| argument.string().map(Value::from)).collect::<Result<_, _>>()?;
                self.context.insert("args", Value::List(args));
            }
            match parser.next()? {
                None => return Ok(()),
                Some(Arg::Value(path)) => self.paths.push(path.into()),
                Some(Arg::Short('h')) => self.help = true,
                Some(Arg::Long(name)) => self.take(&String::from(name), Path::new(""), &mut || parser.value())?,
                Some(other) => return Err(other.unexpected()),
            }
        }
    }

    /// Takes an option. It calls `value` if it needs one, and a path in that starts from `folder`.
    pub fn take(
        &mut self,
        name: &str,
        folder: &Path,
        value: &mut dyn FnMut() -> Result<OsString, lexopt::Error>,
    ) -> Result<(), lexopt::Error> {
        if let Some(key) = CONTEXT_FILES.into_iter().find(|&key| key == name) {
            let path = Some(value()?)
                .filter(|path| !path.is_empty())
                .ok_or_else(|| format!("The path for {key} is empty."))?;
            self.context_files.entry(key).or_default().push(folder.join(path));
            return Ok(());
        }
        let mut text = || value()?.string();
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
            "ignore" => {
                for id in text()?.split(',') {
                    self.ignored.push(rule_named(id.trim())?.id);
                }
            }
            "exclude" => self.exclusions.add(folder, &text()?)?,
            "config" => self.config = Config::Named(value()?.into()),
            "no-config" => self.config = Config::Skipped,
            "fix" => self.fix = true,
            "strict" => self.strict = true,
            "no-strict" => self.strict = false,
            "allow-empty" => self.allow_empty = true,
            "help" => self.help = true,
            "version" => self.version = true,
            _ => return Err(format!("There is no option --{name}. A program's own arguments go after --.").into()),
        }
        Ok(())
    }

    /// True if standard input is to be written back with its fixes.
    pub fn is_filter(&self) -> bool {
        let reads_input = self.paths.is_empty() || self.paths.iter().any(|path| path == Path::new(STANDARD_INPUT));
        self.fix && self.print.is_none() && reads_input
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

pub fn rule_named(id: &str) -> Result<&'static Rule, String> {
    rules().find(|rule| rule.id == id).ok_or_else(|| {
        let without_system = rules().map(|rule| rule.id).find(|own| own.rsplit('/').next() == Some(id));
        match without_system.or_else(|| closest(id, rules().map(|rule| rule.id))) {
            Some(meant) => format!("There is no rule called {id}. Did you mean {meant}?"),
            None => format!("There is no rule called {id}. Each problem names its rule, such as yarn/stage-gangs."),
        }
    })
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
