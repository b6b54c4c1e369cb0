//! Programs that only start the command that follows them.

use super::parse::is_name;
use super::word::Word;
use std::collections::BTreeMap;

/// A wrapper's options that take a value, and how many other words come before the command.
fn usage(program: &str) -> Option<(&'static [&'static str], usize)> {
    Some(match program {
        "nohup" | "setsid" | "builtin" | "command" => (&[], 0),
        "exec" => (&["-a"], 0),
        "sudo" => (&["-u", "--user", "-g", "--group", "-C", "-D", "-h", "-p"], 0),
        "env" => (&["-u", "--unset", "-C", "--chdir"], 0),
        "time" => (&["-f", "--format", "-o", "--output"], 0),
        "nice" => (&["-n", "--adjustment"], 0),
        "stdbuf" => (&["-i", "-o", "-e"], 0),
        "timeout" => (&["-k", "--kill-after", "-s", "--signal"], 1),
        _ => return None,
    })
}

/// The command without its wrappers. What they do to its environment is done to `env`.
pub fn unwrap<'a>(mut words: &'a [Word], env: &mut BTreeMap<String, Word>) -> &'a [Word] {
    while let Some((first, mut rest)) = words.split_first()
        && let Some(program) = first.file_name()
        && let Some((with_values, operands)) = usage(program)
    {
        while let Some((word, after)) = rest.split_first() {
            rest = after;
            match (program, word.prefix()) {
                // It only asks where the program is.
                ("command", "-v" | "-V") => return words,
                ("env", "-i" | "--ignore-environment") => env.clear(),
                (_, option) if with_values.contains(&option) => {
                    let value = rest.split_off_first();
                    if program == "env" && matches!(option, "-u" | "--unset") {
                        env.remove(value.map_or("", Word::prefix));
                    }
                }
                (_, option) if option.starts_with('-') => {}
                _ => match word.split_once('=').filter(|(name, _)| is_name(name)) {
                    Some((name, value)) => drop(env.insert(name.into(), value)),
                    None => {
                        rest = words.get(words.len() - after.len() - 1..).unwrap_or_default();
                        break;
                    }
                },
            }
        }
        words = rest.get(operands..).unwrap_or_default();
    }
    words
}
