//! The generic options of `hadoop jar`, `yarn jar` and `mapred streaming`.

use crate::report::Effect;
use crate::report::wording::Named;
use crate::syntax::shell::{Command, Word};
use crate::yarn::application::rules::IGNORED_OPTION;
use crate::yarn::application::submission::{Framework, Spelling, Submission, Written};

/// A main class and the name of one of its programs may stand between the jar and the options.
const MOST_NAMES: usize = 2;
const OTHER_OPTIONS: [&str; 6] = ["-fs", "-jt", "-files", "-libjars", "-archives", "-tokenCacheFile"];

/// `words` start at the program's name.
pub fn read(words: &[Word], command: &Command) -> Option<Submission> {
    let (launcher, mut rest) = words.split_first()?;
    let launcher = launcher.file_name()?;
    while rest.first()?.text().is_some_and(|option| ["--config", "--loglevel"].contains(&option)) {
        rest = rest.get(2..)?;
    }
    let subcommand = rest.split_off_first()?;
    let mut last = match (launcher, subcommand.text()?) {
        ("hadoop" | "yarn", "jar") => rest.split_off_first()?,
        ("mapred", "streaming") => subcommand,
        _ => return None,
    };
    let is_name = |word: &&Word| word.text().is_some_and(|name| !name.starts_with('-') && !name.contains('/'));
    let names = rest.iter().take(MOST_NAMES).take_while(is_name).count();
    let (names, mut rest) = rest.split_at_checked(names)?;
    // Where no option follows, the second name is as likely the job's input.
    let has_options = rest.first().is_some_and(|word| word.prefix().starts_with('-'));
    last = if has_options { names.last() } else { names.first() }.unwrap_or(last);

    let mut job = Submission::new(Framework::MapReduce, command.span, |_| Spelling::Define);
    while let Some(word) = rest.first() {
        if let Some((definition, after)) = definition(rest) {
            match definition.split_once('=') {
                Some((key, value)) => job.written.push(Written::of_word(key, &value, Spelling::Define)),
                None if definition.unknown().is_some() => job.note_unknown_options(&definition),
                None => {}
            }
            (last, rest) = (rest.get(rest.len() - after.len() - 1)?, after);
        } else if let [option, value, after @ ..] = rest
            && option.text().is_some_and(|option| option == "-conf" || OTHER_OPTIONS.contains(&option))
        {
            job.property_files.extend((option.text() == Some("-conf")).then(|| (value.to_string(), value.span)));
            (last, rest) = (value, after);
        } else {
            let may_be_option = word.may_be_several() && word.prefix().is_empty() && !word.to_string().contains('/');
            if may_be_option {
                job.note_unknown_options(word);
            }
            break;
        }
    }
    job.end_of_options = Some(last.span.end as usize);
    read_later_options(rest, &mut job);
    Some(job)
}

/// The `key=value` of a `-D` that starts these words, and the words after it.
fn definition(words: &[Word]) -> Option<(Word, &[Word])> {
    match words {
        [option, value, after @ ..] if option.text() == Some("-D") => Some((value.clone(), after)),
        [joined, after @ ..] => Some((joined.strip_prefix("-D")?, after)),
        [] => None,
    }
}

/// Hadoop stops at the first word that is not its own. Streaming has two options more that set properties.
fn read_later_options(mut words: &[Word], job: &mut Submission) {
    while let [word, after @ ..] = words {
        if let Some((definition, _)) = definition(words)
            && let Some((key, _)) = definition.split_once('=').filter(|(key, _)| Framework::MapReduce.owns(key))
        {
            let message = format!("-D {} comes after the job's own arguments, so Hadoop does not read it.", Named(key));
            let help = "Move it to just after the main class.";
            job.problems.push((word.span, IGNORED_OPTION.problem(Effect::Changes, message, help)));
        }
        let written = after.first().and_then(|value| match word.text()? {
            "-numReduceTasks" => Some(Written::of_word("mapreduce.job.reduces", value, Spelling::Define)),
            "-jobconf" => value.split_once('=').map(|(key, value)| Written::of_word(key, &value, Spelling::Define)),
            _ => None,
        });
        job.written.extend(written);
        words = after;
    }
}
