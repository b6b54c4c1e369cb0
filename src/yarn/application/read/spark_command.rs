//! The options of `spark-submit` and of Spark's shells.

use crate::report::spelling::closest;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem};
use crate::syntax::shell::{Command, Word};
use crate::yarn::application::rules::{IGNORED_OPTION, SPARK_OPTION};
use crate::yarn::application::spark;
use crate::yarn::application::submission::{Framework, SparkProgram, Spelling, Submission, Written};

/// The options that set a property which counts here.
const FLAGS: [(&str, &str); 8] = [
    ("--master", spark::MASTER),
    ("--deploy-mode", spark::DEPLOY_MODE),
    ("--queue", spark::QUEUE),
    ("--driver-memory", spark::DRIVER_MEMORY),
    ("--driver-cores", spark::DRIVER_CORES),
    ("--executor-memory", spark::EXECUTOR_MEMORY),
    ("--executor-cores", spark::EXECUTOR_CORES),
    ("--num-executors", spark::INSTANCES),
];
const VARIABLES: [(&str, &str); 5] = [
    ("MASTER", spark::MASTER),
    ("DEPLOY_MODE", spark::DEPLOY_MODE),
    ("SPARK_DRIVER_MEMORY", spark::DRIVER_MEMORY),
    ("SPARK_EXECUTOR_MEMORY", spark::EXECUTOR_MEMORY),
    ("SPARK_EXECUTOR_CORES", spark::EXECUTOR_CORES),
];
const OTHER_OPTIONS: [&str; 21] = [
    "--archives",
    "--class",
    "--conf",
    "--driver-class-path",
    "--driver-default-class-path",
    "--driver-java-options",
    "--driver-library-path",
    "--exclude-packages",
    "--extra-properties-file",
    "--files",
    "--jars",
    "--keytab",
    "--name",
    "--packages",
    "--principal",
    "--properties-file",
    "--proxy-user",
    "--py-files",
    "--repositories",
    "--total-executor-cores",
    "-c",
];
const SWITCHES: [&str; 4] = ["--load-spark-defaults", "--supervise", "--verbose", "-v"];
/// With any of these, nothing is submitted.
const QUERIES: [&str; 6] = ["--help", "-h", "--version", "--kill", "--status", "--remote"];

/// `words` start at the program's name.
pub fn read(words: &[Word], command: &Command) -> Option<Submission> {
    let (launcher, mut rest) = words.split_first()?;
    let program = match launcher.file_name()? {
        "spark-submit" | "spark2-submit" | "spark3-submit" => SparkProgram::Jar,
        "spark-shell" | "spark2-shell" | "spark3-shell" | "spark-sql" => SparkProgram::Shell,
        "pyspark" | "pyspark2" | "pyspark3" => SparkProgram::PythonShell,
        _ => return None,
    };
    let mut job = Submission::new(Framework::Spark(program), command.span, spelling);
    for (name, key) in VARIABLES {
        job.written.extend(command.env.get(name).map(|word| Written::of_word(key, word, Spelling::Variable(name))));
    }
    job.end_of_options = Some(launcher.span.end as usize);
    let mut loads_defaults = false;
    while let Some(word) = rest.split_off_first() {
        let (name, joined) = match word.split_once('=').filter(|(name, _)| name.starts_with("--")) {
            Some((name, value)) => (name, Some(value)),
            None => (word.text().unwrap_or_default(), None),
        };
        let mut end = word.span.end;
        if QUERIES.contains(&name) {
            return None;
        } else if SWITCHES.contains(&name) {
            loads_defaults |= name == "--load-spark-defaults";
        } else if options().any(|option| option == name) {
            let Some(value) = joined.or_else(|| rest.split_off_first().cloned()) else {
                job.problems.push((word.span, refusal(format!("{name} has no value."), "Give it one.".into())));
                break;
            };
            end = value.span.end;
            read_option(name, &value, &mut job);
        } else if may_hold_options(word) {
            job.note_unknown_options(word);
        } else if program != SparkProgram::Jar {
            // A shell passes on what it does not know, and goes on reading.
            continue;
        } else if word.prefix().starts_with(['-', '–', '—']) {
            // After a word that is not known, this may be the application's own option.
            if job.problems.is_empty() {
                job.problems.push((word.span, no_such_option(name)));
            }
            break;
        } else {
            read_application(word, rest, &mut job);
            break;
        }
        job.end_of_options = Some(end as usize);
    }
    job.uses_defaults |= loads_defaults;
    Some(job)
}

fn spelling(key: &str) -> Spelling {
    FLAGS.iter().find(|(_, own)| *own == key).map_or(Spelling::Conf, |(flag, _)| Spelling::Flag(flag))
}

/// Those that take a value.
fn options() -> impl Iterator<Item = &'static str> {
    FLAGS.into_iter().map(|(flag, _)| flag).chain(OTHER_OPTIONS)
}

fn read_option(name: &str, value: &Word, job: &mut Submission) {
    match name {
        "--conf" | "-c" => match value.split_once('=') {
            Some((key, value)) => job.written.push(Written::of_word(key, &value, Spelling::Conf)),
            None if value.unknown().is_some() => job.note_unknown_options(value),
            None => {
                let message = format!("{name} takes key=value, and {} has no equals sign.", Quoted(value.prefix()));
                job.problems.push((value.span, refusal(message, "Write it with no blank around the sign.".into())));
            }
        },
        "--properties-file" | "--extra-properties-file" => {
            job.uses_defaults &= name != "--properties-file";
            job.property_files.push((value.to_string(), value.span));
        }
        _ => {
            let flag = FLAGS.iter().find(|(flag, _)| *flag == name);
            job.written.extend(flag.map(|(flag, key)| Written::of_word(key, value, Spelling::Flag(flag))));
        }
    }
}

fn may_hold_options(word: &Word) -> bool {
    let is_open = word.may_be_several() && word.prefix().is_empty() && !is_application(word);
    is_open || (word.unknown().is_some() && word.prefix().starts_with('-'))
}

fn is_application(word: &Word) -> bool {
    let shown = word.to_string();
    !shown.starts_with('-') && [".jar", ".py", ".R"].iter().any(|ending| shown.ends_with(ending))
}

/// The words after the application are its own.
fn read_application(application: &Word, args: &[Word], job: &mut Submission) {
    let name = application.to_string();
    if name.ends_with(".py") {
        job.framework = Framework::Spark(SparkProgram::Python);
        job.script = Some(name);
        job.script_args = args.iter().map(|arg| arg.text().map(String::from)).collect();
    } else if application.unknown().is_some() && !is_application(application) {
        job.framework = Framework::Spark(SparkProgram::Unknown);
    }
    // An application may well have a --queue or a --conf of its own.
    let is_sparks = |flag: &str| flag.contains("executor") || flag.contains("driver") || flag == "--deploy-mode";
    let misplaced = |arg: &Word| {
        let name = arg.prefix().split('=').next()?;
        FLAGS.iter().find(|(flag, _)| *flag == name && is_sparks(flag)).map(|(flag, _)| (*flag, arg.span))
    };
    if let Some((flag, span)) = args.iter().find_map(misplaced) {
        let message = format!("{flag} comes after the application, so Spark passes it on and does not read it.");
        let help = format!("Move it in front of {}.", Named(&application.to_string()));
        job.problems.push((span, IGNORED_OPTION.problem(Effect::Changes, message, help)));
    }
}

fn refusal(message: String, help: String) -> Problem {
    SPARK_OPTION.problem(Effect::Rejects, message, help)
}

fn no_such_option(name: &str) -> Problem {
    let help = match closest(name.trim_start_matches(['–', '—']), options()) {
        Some(meant) => format!("Did you mean {meant}?"),
        None => "The application's own options go after its name.".into(),
    };
    refusal(format!("spark-submit has no option {}.", Named(name)), help)
}
