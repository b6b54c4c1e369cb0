//! What the text of a module shows without being parsed. Where it leaves a doubt, the answer is that it may.

use itertools::Itertools;
use memchr::memmem;

const LONG_QUOTE: &str = "\"\"\"";
const DEFINITIONS: [&str; 4] = ["def ", "async def ", "class ", "@"];
/// What may stand before a bracket at the top of a module without running any code of the program's or of a library's.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "import", "in", "if", "and", "or", "not", "except", "bool", "dict", "float", "frozenset", "int", "len", "list",
    "object", "set", "str", "tuple", "Enum", "NewType", "TypeVar", "namedtuple", "logging.getLogger", "os.environ.get",
    "os.getenv", "os.path.dirname", "os.path.join", "re.compile", "threading.Lock",
];

/// A module without its docstrings, whose prose and examples look like calls.
pub struct Outline(String);

impl Outline {
    pub fn new(text: &str) -> Self {
        Self(without_long_strings(text).unwrap_or_else(|| text.to_owned()))
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    /// True if a function or method of this name may be called, used as a decorator, or imported under another name.
    pub fn may_call(&self, name: &str) -> bool {
        memmem::find_iter(self.0.as_bytes(), name).any(|start| {
            let (before, rest) = self.0.split_at(start);
            let after = rest.trim_start_matches(name);
            let is_whole = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
            is_whole && {
                let is_decorator = before.trim_end_matches(is_in_dotted_name).trim_end().ends_with('@');
                is_decorator || ["(", "\\", "as "].iter().any(|sign| after.trim_start().starts_with(sign))
            }
        })
    }

    /// The lines that are neither comments nor part of a definition at the top.
    pub fn top_lines(&self) -> impl Iterator<Item = &str> {
        let mut is_in_definition = false;
        self.0.lines().filter(move |line| {
            if line.starts_with(|first: char| !first.is_whitespace() && !"#)]}".contains(first)) {
                is_in_definition = DEFINITIONS.iter().any(|start| line.starts_with(start));
            }
            !is_in_definition && !line.trim_start().starts_with('#')
        })
    }

    /// False if running it only imports, defines and sets constants.
    pub fn may_run_code(&self) -> bool {
        let is_call = |before: &str| {
            let before = before.trim_end();
            let name = before.rsplit(|letter| !is_in_dotted_name(letter)).next().unwrap_or_default();
            before.ends_with([')', ']']) || !(name.is_empty() || INERT.contains(&name))
        };
        let has_call = |line: &str| line.rsplit('(').skip(1).any(is_call);
        // A line may also end in a lone carriage return, which hides the others from us.
        self.0.split('\r').skip(1).any(|rest| !rest.starts_with('\n')) || self.top_lines().any(has_call)
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_in_dotted_name(letter: char) -> bool {
    is_in_name(letter) || letter == '.'
}

/// `None` if some triple quote may be escaped, or within a comment or another string.
fn without_long_strings(text: &str) -> Option<String> {
    let (mut code, mut start) = (String::with_capacity(text.len()), 0);
    let mut quotes = memmem::find_iter(text.as_bytes(), LONG_QUOTE).tuples();
    for (open, close) in &mut quotes {
        let before = text.get(start..open)?;
        if before.rsplit('\n').next()?.contains(['#', '"', '\'']) || text.get(..close)?.ends_with('\\') {
            return None;
        }
        code.extend([before, "\"\""]);
        start = close + LONG_QUOTE.len();
    }
    code.push_str(text.get(start..)?);
    (quotes.into_buffer().len() == 0 && !code.contains("'''")).then_some(code)
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn tells_a_module_that_only_defines_from_one_that_runs() {
        let idle = "\"\"\"Usage:\nmain()\n\"\"\"\nfrom a import (\n  b,\n)\nlog = logging.getLogger(__name__)\n\
            # main()\n@b(1)\ndef main(\n  x,\n):\n  go()\n\nclass A(B):\n  def f(self): go()\nN = (1, 2)\n";
        assert!(!Outline::new(idle).may_run_code());
        for line in [
            "main()",
            "x = main ()",
            "if x:\n  table['a']()",
            "try:\n  pass\nfinally:\n  int(main())",
            "x = '\"\"\"'\nmain()\ny = '\"\"\"'",
            "# \"\"\"\nmain()\n# \"\"\"",
            "x = '''\n\"\"\"\n'''\nmain()\ny = '''\n\"\"\"\n'''",
            "def f(): pass\rmain()",
        ] {
            assert!(Outline::new(&format!("{idle}{line}\n")).may_run_code(), "{line}");
        }
    }

    #[test]
    fn finds_each_way_to_call_a_name() {
        let may_call = |text| Outline::new(text).may_call("remote");
        assert!(
            ["f.remote(1)", "(f.remote\n())", "@ray.remote\n", "from ray import remote as r"].into_iter().all(may_call)
        );
        assert!(!["is_remote(1)", "remote = 1", "remotes()", "\"\"\">>> f.remote()\"\"\""].into_iter().any(may_call));
    }
}
