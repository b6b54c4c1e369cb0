//! Matches the words of a command line with parameters.

use super::{Action, Count, Parameter};
use std::collections::VecDeque;

/// One time that a parameter is given.
#[derive(Clone, Default)]
pub struct Occurrence {
    pub words: Vec<String>,
    pub is_negated: bool,
}

impl Occurrence {
    pub fn of(words: impl IntoIterator<Item = String>) -> Self {
        Self { words: words.into_iter().collect(), is_negated: false }
    }
}

#[derive(Default)]
pub struct Matched {
    /// For each parameter.
    pub occurrences: Vec<Vec<Occurrence>>,
    /// The words that no parameter takes.
    pub leftovers: Vec<String>,
    /// The name of a subcommand, and all that follows it.
    pub command: Vec<String>,
}

fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-') && word.parse::<f64>().is_err()
}

/// `Err` says why the program would refuse the words.
pub fn matched(parameters: &[Parameter], words: &[String], has_commands: bool) -> Result<Matched, String> {
    let mut matched = Matched { occurrences: vec![Vec::new(); parameters.len()], ..Matched::default() };
    let positionals = parameters.iter().filter(|parameter| parameter.flags.is_empty()).count();
    let (mut words, mut loose) = (words.iter().cloned().collect::<VecDeque<_>>(), VecDeque::new());
    while let Some(word) = words.pop_front() {
        if word == "--" {
            loose.append(&mut words);
        } else if !is_flag(&word) && has_commands && loose.len() == positionals {
            matched.command = [word].into_iter().chain(words.drain(..)).collect();
        } else if !is_flag(&word) {
            loose.push_back(word);
        } else if let Some((index, parameter, attached)) = find_flag(parameters, &word) {
            let is_negated = parameter.negations.contains(&word);
            let occurrence = Occurrence { words: flag_words(parameter, attached, &mut words)?, is_negated };
            matched.occurrences.get_mut(index).ok_or(word)?.push(occurrence);
        } else {
            // What follows an unknown flag is most likely its value.
            matched.leftovers.push(word);
            matched.leftovers.extend(words.pop_front_if(|next| !is_flag(next) && !has_commands));
        }
    }
    let own = parameters.iter().zip(&mut matched.occurrences).filter(|(parameter, _)| parameter.flags.is_empty());
    for (done, (parameter, occurrences)) in (1..).zip(own) {
        let count = match parameter.count {
            Count::One | Count::Optional(_) => 1,
            Count::Exactly(count) => count,
            Count::Any => loose.len().saturating_sub(positionals - done),
        };
        if (1..=loose.len()).contains(&count) {
            occurrences.push(Occurrence::of(loose.drain(..count)));
        }
    }
    matched.leftovers.extend(loose);
    Ok(matched)
}

/// The parameter that a word names in full or by an unambiguous start, and the value that is attached to the word.
fn find_flag<'a>(parameters: &'a [Parameter], word: &'a str) -> Option<(usize, &'a Parameter, Option<&'a str>)> {
    let with_flag = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        let has_it =
            |parameter: &Parameter| parameter.flags.iter().chain(&parameter.negations).any(|own| is_wanted(own));
        parameters.iter().enumerate().filter(|(_, parameter)| has_it(parameter)).collect()
    };
    let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
    if let Some(&(index, parameter)) = with_flag(&|own| own == flag).last() {
        return Some((index, parameter, attached));
    }
    if flag.starts_with("--") {
        let [(index, parameter)] = with_flag(&|own| own.starts_with(flag)).try_into().ok()?;
        return Some((index, parameter, attached));
    }
    let (short, value) = word.split_at_checked(2)?;
    with_flag(&|own| own == short).last().map(|&(index, parameter)| (index, parameter, Some(value)))
}

/// Takes the words that belong to a flag.
fn flag_words(
    parameter: &Parameter,
    attached: Option<&str>,
    rest: &mut VecDeque<String>,
) -> Result<Vec<String>, String> {
    let (least, most) = match (&parameter.action, &parameter.count) {
        (Action::Switch(_) | Action::Count, _) => return Ok(Vec::new()),
        (_, Count::One) => (1, 1),
        (_, Count::Optional(_)) => (0, 1),
        (_, Count::Exactly(count)) => (*count, *count),
        (_, Count::Any) => (0, usize::MAX),
    };
    let words: Vec<_> = match attached {
        Some(value) => vec![value.to_owned()],
        None => std::iter::from_fn(|| rest.pop_front_if(|next| !is_flag(next))).take(most).collect(),
    };
    if words.len() < least { Err(format!("{} needs a value", parameter.name())) } else { Ok(words) }
}
