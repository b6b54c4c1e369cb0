//! Expands templates into words: variables, substitutions and the splitting at blanks.

use super::ast::{Parameter, Part, PartKind, Quoting, Template};
use super::interpreter::{Flow, Interpreter};
use super::pattern::Pattern;
use super::variables::{ARGUMENTS, Variable};
use super::word::{Binding, Origin, Piece, Word};
use crate::tape::Span;

const LONGEST_RANGE: i64 = 1000;
/// What `IFS` is until a script sets it.
const BLANKS: &str = " \t\n";

fn find<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

/// Several words as one, with a space between them.
pub fn join(words: impl IntoIterator<Item = Word>, span: Span) -> Word {
    let spaced =
        words.into_iter().flat_map(|word| [Piece::new(" ", Origin::Derived, span)].into_iter().chain(word.pieces));
    Word::new(spaced.skip(1).collect(), span)
}

impl<'a> Interpreter<'a> {
    /// The elements of a variable. `None` if the script has not set it and it is not given.
    pub fn read(&mut self, name: &str, span: Span) -> Flow<Option<Vec<Word>>> {
        match self.variables.get(name) {
            Some(variable) => variable.binding.reads.update(|reads| reads + 1),
            None => drop(self.inputs.insert(name.into(), self.outside(name).map(String::from))),
        }
        self.peek(name, span)
    }

    fn outside(&self, name: &str) -> Option<&'a str> {
        find(self.given.values, name).or(find(self.given.env, name))
    }

    /// As `read`, without counting it as a use.
    pub fn peek(&mut self, name: &str, span: Span) -> Flow<Option<Vec<Word>>> {
        let given = |value| vec![Word::of(value, Origin::Derived, span).resting_on([&Binding::new(name)])];
        let Some(Variable { elements, binding, .. }) = self.variables.get(name).cloned() else {
            let value = self.outside(name);
            self.spend(value.map_or(0, str::len) / 16)?;
            return Ok(match value {
                _ if name == "IFS" => Some(given(BLANKS)),
                None if self.has_unread_variables => Some(vec![Word::of(name, Origin::Unknown, span)]),
                _ => value.map(given),
            });
        };
        self.spend(elements.iter().map(Word::weight).sum())?;
        Ok(Some(match find(self.given.values, name) {
            Some(value) if elements.iter().any(|element| element.text().is_none()) => {
                self.inputs.insert(name.into(), Some(value.into()));
                given(value)
            }
            _ if name == ARGUMENTS => elements.to_vec(),
            _ => elements.iter().map(|element| element.clone().resting_on([&binding])).collect(),
        }))
    }

    pub fn set(&mut self, name: &str, mut elements: Vec<Word>) -> Flow<()> {
        if let [only] = elements.as_mut_slice()
            && !self.variables.contains_key(name)
        {
            self.note_written(name, only);
            if let Some(value) = find(self.given.values, name) {
                *only = Word::known(value, only.span);
            }
        }
        for element in &mut elements {
            self.spend(element.weight() * (1 + self.tested.len()))?;
            // A user can supply a variable by its name, but not a substitution.
            for piece in
                element.pieces.iter_mut().filter(|piece| !piece.is_known() && piece.text.starts_with(['$', '`']))
            {
                piece.text = name.into();
            }
            *element = Word::new(std::mem::take(&mut element.pieces), element.span).resting_on(&self.tested);
        }
        let was_exported = self.variables.get(name).map_or(find(self.given.env, name).is_some(), |old| old.is_exported);
        let is_exported = was_exported || (self.exports_all && super::parse::is_name(name));
        self.variables.insert(name.into(), Variable { is_exported, ..Variable::new(name, elements) });
        Ok(())
    }

    fn note_written(&mut self, name: &str, value: &Word) {
        if value.text().is_some() && value.bindings().next().is_none() {
            self.written.entry(name.into()).or_insert_with(|| value.clone());
        }
    }

    /// As one word, which is how an assignment takes it.
    pub fn joined(&mut self, template: &Template) -> Flow<Word> {
        let mut pieces = Vec::new();
        for part in &template.parts {
            pieces.extend(join(self.part(part)?, part.span).pieces);
        }
        Ok(Word::new(pieces, template.span))
    }

    /// As the words of a command.
    pub fn fields(&mut self, templates: &[Template]) -> Flow<Vec<Word>> {
        let mut words = Vec::new();
        for template in templates {
            if let Some(alternatives) = braces(template) {
                self.spend(alternatives.iter().map(Word::weight).sum())?;
                words.extend(alternatives);
                continue;
            }
            let mut fields = Fields { words: &mut words, pieces: Vec::new(), span: template.span };
            for part in &template.parts {
                let splits = part.quoting == Quoting::Bare && !matches!(part.kind, PartKind::Literal);
                for (index, element) in self.part(part)?.into_iter().enumerate() {
                    if index > 0 {
                        fields.end_word();
                    }
                    if splits && self.has_own_separator(&element) {
                        fields.pieces.push(Piece::new(&part.source, Origin::UnknownWords, part.span));
                    } else if splits {
                        self.spend(element.prefix().len())?;
                        element.pieces.into_iter().for_each(|piece| fields.add_split(piece, part.span));
                    } else {
                        fields.pieces.extend(element.pieces);
                    }
                }
            }
            fields.end_word();
        }
        Ok(words)
    }

    fn separators(&self) -> Option<&Word> {
        self.variables.get("IFS")?.elements.first()
    }

    /// True if the script has set `IFS`, so that this word is split elsewhere than at its blanks.
    fn has_own_separator(&self, word: &Word) -> bool {
        let Some(separators) = self.separators() else { return false };
        let differs = |letter: char| separators.prefix().contains(letter) != BLANKS.contains(letter);
        separators.text().is_none() || word.pieces.iter().any(|piece| piece.is_known() && piece.text.contains(differs))
    }

    /// What a part stands for: one word, or one for each element of an array.
    fn part(&mut self, part: &Part) -> Flow<Vec<Word>> {
        self.spend(1 + part.source.len() / 16)?;
        let origin = match &part.kind {
            PartKind::Literal if !self.is_generated => Origin::Written(part.quoting),
            PartKind::Literal | PartKind::Escaped => Origin::Derived,
            PartKind::Parameter(parameter) => return self.nested(|shell| shell.parameter(parameter, part)),
            PartKind::Arithmetic(expression) => return Ok(vec![self.nested(|shell| shell.arithmetic(expression))?]),
            PartKind::Substitution(block) => {
                self.subshell(|shell| shell.block(block))?;
                Origin::Unknown
            }
        };
        Ok(vec![Word::of(&part.source, origin, part.span)])
    }

    /// The elements that a parameter selects, before its operator. `None` if it is not given.
    fn selected(&mut self, parameter: &Parameter, part: &Part) -> Flow<Option<Vec<Word>>> {
        let (name, span) = (parameter.name.as_str(), part.span);
        let position = name.parse::<usize>().ok();
        if position == Some(0) || matches!(name, "" | "?" | "$" | "!" | "-" | "RANDOM" | "PWD" | "BASH_SOURCE") {
            return Ok(Some(vec![Word::of(&part.source, Origin::Unknown, span)]));
        }
        let is_arguments = position.is_some() || matches!(name, "@" | "*" | "#");
        let Some(elements) = self.read(if is_arguments { ARGUMENTS } else { name }, span)? else { return Ok(None) };
        if is_arguments && self.frames.is_empty() && self.given.args.is_empty() {
            self.inputs.entry(if position.is_some() { name } else { ARGUMENTS }.into()).or_default();
        }
        let index = match &parameter.index {
            _ if is_arguments && position.is_none() => return Ok(Some(elements)),
            Some(index) if matches!(index.bare(), Some("@" | "*")) => return Ok(Some(elements)),
            Some(index) => self.arithmetic(index)?.text().and_then(|index| index.parse::<isize>().ok()),
            None => Some(position.map_or(0, |position| position as isize - 1)),
        };
        let index = index
            .and_then(|index| if index < 0 { elements.len().checked_add_signed(index) } else { Some(index as usize) });
        let is_in_place = |index: &usize| !elements.iter().take(*index).any(Word::may_be_several);
        Ok(match index.filter(is_in_place).map(|index| elements.into_iter().nth(index)) {
            Some(None) if is_arguments && self.frames.is_empty() && self.given.args.is_empty() => {
                find(self.given.values, name).map(|value| vec![Word::of(value, Origin::Derived, span)])
            }
            Some(element) => Some(element.into_iter().collect()),
            None => Some(vec![Word::of(&part.source, Origin::Unknown, span)]),
        })
    }

    fn parameter(&mut self, parameter: &Parameter, part: &Part) -> Flow<Vec<Word>> {
        let Parameter { name, operator, operand, .. } = parameter;
        let subscript = parameter.index.as_ref().and_then(Template::bare).unwrap_or(name);
        let selected = self.selected(parameter, part)?;
        let is_missing = |word: &Word| matches!(word.pieces.as_slice(), [only] if only.origin == Origin::Missing);
        let is_unset = selected.as_ref().is_none_or(|elements| elements.iter().all(is_missing));
        let missing = || vec![Word::of(name, Origin::Missing, part.span).resting_on([&Binding::new(name)])];
        let elements = selected.unwrap_or_else(missing);
        let whole = join(elements.clone(), part.span);
        let derived = |text: Option<String>| {
            let origin = if text.is_some() { Origin::Derived } else { Origin::Unknown };
            let text = text.unwrap_or_else(|| whole.unknown().unwrap_or(&part.source).into());
            vec![Word::of(text, origin, part.span).resting_on(whole.bindings())]
        };
        if name == "#" || (parameter.is_length && matches!(subscript, "@" | "*")) {
            let count = if is_unset { 0 } else { elements.len() };
            let count = derived((!whole.may_be_several()).then(|| count.to_string()));
            let counted = Binding::new(if name == "#" { ARGUMENTS } else { name });
            return Ok(count.into_iter().map(|count| count.resting_on([&counted])).collect());
        }
        let is_empty = is_unset || (operator.starts_with(':') && whole.text() == Some(""));
        Ok(match *operator {
            _ if parameter.is_length => derived(whole.text().map(|text| text.chars().count().to_string())),
            ":-" | "-" | ":=" | "=" if is_empty => {
                let default = self.joined(operand)?;
                self.note_written(name, &default);
                let default = default.resting_on(whole.bindings()).resting_on([&Binding::new(name)]);
                if operator.ends_with('=') {
                    self.set(name, vec![default.clone()])?;
                }
                vec![default]
            }
            ":+" | "+" if is_empty => derived(Some(String::new())),
            ":+" | "+" if whole.text().is_some() => vec![self.joined(operand)?.resting_on(whole.bindings())],
            "" if !operand.parts.is_empty() => derived(None),
            "" | ":-" | "-" | ":=" | "=" | ":?" | "?" => match subscript {
                "@" if is_unset || whole.may_be_several() => {
                    let several = |word: Word| match is_missing(&word) {
                        true => Word::of(name, Origin::UnknownWords, part.span),
                        false => word,
                    };
                    elements.into_iter().map(several).collect()
                }
                "@" => elements,
                "*" if elements.len() > 1 && self.separators().is_some_and(|own| !own.prefix().starts_with(' ')) => {
                    derived(None)
                }
                _ => vec![whole.resting_on([])],
            },
            ":" if subscript == "@" => {
                let skipped = self.joined(operand)?.text().and_then(|offset| offset.trim().parse::<usize>().ok());
                match skipped.filter(|_| !is_unset || elements.is_empty()).filter(|_| !whole.may_be_several()) {
                    // The arguments are counted from 1.
                    Some(skipped) => {
                        elements.into_iter().skip(skipped.saturating_sub(usize::from(name == "@"))).collect()
                    }
                    None => vec![Word::of(&part.source, Origin::UnknownWords, part.span)],
                }
            }
            _ if elements.len() > 1 => vec![Word::of(&part.source, Origin::UnknownWords, part.span)],
            _ => {
                let operand = self.joined(operand)?;
                self.spend(whole.prefix().len().saturating_pow(2).saturating_mul(operand.weight()) / 16)?;
                derived(whole.text().and_then(|text| transformed(text, operator, &operand)))
            }
        })
    }
}

/// The value after an operator that changes it, such as `${file%.py}`. `None` for a form that is not worked out.
fn transformed(text: &str, operator: &str, operand: &Word) -> Option<String> {
    let mut cuts = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    let (pattern, argument) = (Pattern::new(operand)?, operand.text()?);
    let kept = match operator {
        "#" => cuts.find(|(start, _)| pattern.matches(start)).map(|(_, end)| end),
        "##" => cuts.rfind(|(start, _)| pattern.matches(start)).map(|(_, end)| end),
        "%" => cuts.rfind(|(_, end)| pattern.matches(end)).map(|(start, _)| start),
        "%%" => cuts.find(|(_, end)| pattern.matches(end)).map(|(start, _)| start),
        "^^" if argument.is_empty() => return Some(text.to_uppercase()),
        ",," if argument.is_empty() => return Some(text.to_lowercase()),
        "/" | "//" if !argument.contains(['*', '?', '&']) && !argument.starts_with(['#', '%', '/']) => {
            let (from, to) = argument.split_once('/').unwrap_or((argument, ""));
            let most = if operator == "/" { 1 } else { usize::MAX };
            return (!from.is_empty()).then(|| text.replacen(from, to, most));
        }
        ":" => {
            let (offset, length) =
                argument.split_once(':').map_or((argument, None), |(offset, length)| (offset, Some(length)));
            let length = length.map_or(Some(usize::MAX), |length| length.parse().ok())?;
            return Some(text.chars().skip(offset.parse().ok()?).take(length).collect());
        }
        _ => return None,
    };
    Some(kept.unwrap_or(text).into())
}

/// The words of `a{b,c}` or `{1..4}`. Any other use of such braces gives words that are unknown.
fn braces(template: &Template) -> Option<Vec<Word>> {
    let is_bare_text = |part: &&Part| part.quoting == Quoting::Bare && matches!(part.kind, PartKind::Literal);
    let bare: String = template.parts.iter().filter(is_bare_text).map(|part| part.source.as_str()).collect();
    let (before, rest) = bare.split_once('{')?;
    let (inside, after) = rest.split_once('}').filter(|(inside, _)| inside.contains(',') || inside.contains(".."))?;
    let range = |(first, last): (&str, &str)| {
        let (first, last) =
            (first.parse::<i32>().ok().filter(|number| number.to_string() == first)?, last.parse::<i32>().ok()?);
        (0..LONGEST_RANGE)
            .contains(&(i64::from(last) - i64::from(first)))
            .then(|| (first..=last).map(|number| number.to_string()).collect())
    };
    let alternatives: Option<Vec<String>> = match inside.split_once("..") {
        _ if template.bare().is_none() || rest.contains('{') || bare.len() > LONGEST_RANGE as usize => None,
        Some(ends) if !inside.contains(',') => range(ends),
        _ => Some(inside.split(',').map(String::from).collect()),
    };
    let word = |middle: &String| Word::of(format!("{before}{middle}{after}"), Origin::Derived, template.span);
    let unknown = || vec![Word::of(&bare, Origin::UnknownWords, template.span)];
    Some(alternatives.map_or_else(unknown, |alternatives| alternatives.iter().map(word).collect()))
}

/// The words of one template, as they are put together.
struct Fields<'a> {
    words: &'a mut Vec<Word>,
    pieces: Vec<Piece>,
    span: Span,
}

impl Fields<'_> {
    fn end_word(&mut self) {
        if !self.pieces.is_empty() {
            self.words.push(Word::new(std::mem::take(&mut self.pieces), self.span));
        }
    }

    /// Adds a piece of the expansion at `expansion`, which is not in quotes.
    fn add_split(&mut self, piece: Piece, expansion: Span) {
        if !piece.is_known() {
            return self.pieces.push(Piece { origin: Origin::UnknownWords, ..piece });
        }
        // Quotes inside the expansion still hold, as in `${X:-"a b"}`.
        let is_inside = expansion.start < piece.span.start && piece.span.end < expansion.end;
        if is_inside && matches!(piece.origin, Origin::Written(Quoting::Single | Quoting::Double)) {
            return self.pieces.push(piece);
        }
        let mut start = 0;
        for (index, field) in piece.text.split([' ', '\t', '\n', '\r']).enumerate() {
            if index > 0 {
                self.end_word();
            }
            if !field.is_empty() {
                self.pieces.push(piece.slice(start..start + field.len()));
            }
            start += field.len() + 1;
        }
    }
}
