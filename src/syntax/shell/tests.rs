use super::{Inputs, Script, Word, quote, run};

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

fn plain(text: &str) -> Script {
    run(text, &Inputs::default()).unwrap_or_else(|error| panic!("{text:?}: {error:?}"))
}

/// Each command's words between bars, after a `?` if it may not run.
fn shown(script: &Script) -> String {
    let commands = script.commands.iter().map(|command| {
        let words: Vec<_> = command.words.iter().map(Word::to_string).collect();
        format!("{}{}", if command.condition.is_some() { "?" } else { "" }, words.join("|"))
    });
    commands.collect::<Vec<_>>().join("; ")
}

#[test]
fn lists_the_commands_that_would_run() {
    for (text, expected) in [
        ("a 'b c' \"d\\\"\" e\\ f '' # g", "a|b c|d\"|e f|"),
        ("a \\\n  --b 1\\\n2 \\\n\nc", "a|--b|12; c"),
        ("M=4g; O=\"--m $M -v\"; a $O \"$O\"", "a|--m|4g|-v|--m 4g -v"),
        ("a ${N:-8} ${U} x$(b 1)y ${E:+z} ${Q:-\"c d\"}", "b|1; a|8|${U}|x$(b 1)y|c d"),
        ("A=(x 'y z'\n # c\n); A+=(w); a \"${A[@]}\" ${#A[@]} ${A[-1]} \"$@\"", "a|x|y z|w|3|w"),
        ("N=3; ((N++)); a $((N * (2 + 1) ** 2)) $((N > 3 ? 1 : 0)) $((N / G))", "a|36|1|${G}"),
        ("F=d/e.tar.gz; a ${F##*/} ${F%.*} ${F/e/x} ${F:2:1} ${#F}", "a|e.tar.gz|d/e.tar|d/x.tar.gz|e|10"),
        ("sudo -u x nohup env A=1 timeout 5 a b > log 2>&1 | tee f &", "a|b; tee|f"),
        ("cat <<EOF | a\nb $(c)\nEOF\nd <<'E'\n$(e)\nE\ntime f", "c; cat; a; d; f"),
        ("f() { local x=$1; shift; a $x \"$@\"; }; x=0; f 1 2; a $x", "a|1|2; a|0"),
        ("for n in 1 {2..3}; do a $n; done; for ((i=0; i<2; i++)); do b $i; done", "a|1; a|2; a|3; b|0; b|1"),
        ("i=0; for f in *.csv; do a $f $i; i=$((i+1)); done; b $i", "?a|${f}|${i}; b|${i}"),
        ("M=1; K=2; if [ -f x ]; then M=2; a $M; else b; fi; c $M $K", "?a|2; ?b; c|${M}|2"),
        ("if [ -z \"$M\" ]; then M=4; fi; [[ $M -gt 2 && $M == 4* ]] && a $M || b", "a|4; ?b"),
        ("case $MODE in x|y) a;; *) b;; esac; case q in p) c;; q*) d;; esac", "?a; ?b; d"),
        ("[ $# -lt 1 ] && exit 1; cd x || exit 1; a $1 && b", "a|${1}; b"),
        ("[ -f done ] && exit 0; a", "?a"),
        ("a; exit; b", "a"),
        (
            "set -- -v -m 4 -n5 x; while getopts vm:n: o; do a $o $OPTARG; done; shift $((OPTIND-1)); b $1",
            "a|v; a|m|4; a|n|5; b|x",
        ),
        ("IFS=,; L=1,2; M=3; a $L $M", "a|$L|3"),
        ("N=8; M=1; probe && N=1 && a $N; b $N $M", "probe; a|1; b|${N}|1"),
        ("probe && exit 0; a", "probe; ?a"),
        ("N=1; . ./env.sh; K=2; a $N ${M:-4} $K", "a|${N}|${M}|2"),
        ("N=1; source venv/bin/activate && M=2; a $N $M", "a|1|2"),
        ("A=(1 2); O=$IFS; IFS=,; a \"${A[*]}\"; IFS=$O; L='x y'; b $L", "a|${A[*]}; b|x|y"),
        ("D=in; for f in \"$D\"/*.csv; do a; done", "?a"),
        ("A=1; B=1; for f in *; do a $A; A=$B; B=2; done", "?a|${A}"),
        ("set -- -a; if [ \"$1\" = -a ] && [[ $1 == -a ]]; then a; fi", "a"),
        ("declare -i N=2*2; N+=4; M=1; ((N < 2 && (M = 2))); a $N $M", "a|8|${M}"),
        ("trap 'b 1' EXIT; a", "a; b|1"),
        ("while true; do a; done", "a; ?a"),
        ("C=\"a --n $N\"; eval $C; bash -c 'b 1; c'", "a|--n|${N}; b|1; c"),
        ("N=$(nproc); a `b` $N", "nproc; b; a|`b`|${N}"),
    ] {
        for line_end in ["\n", "\r\n"] {
            assert_eq!(shown(&plain(&text.replace('\n', line_end))), expected, "{text}");
        }
    }
}

#[test]
fn takes_what_is_given() {
    let text = "M=1; while [[ $# -gt 0 ]]; do case $1 in --m) M=$2; shift 2;; *) shift;; esac; done
        N=$(nproc); export X=$M; cd a; cd b; Y=2 $HOME/bin/run $M ${Q:-q} $N";
    let (env, values, args) = (pairs(&[("Q", "r")]), pairs(&[("N", "8")]), ["-v".into(), "--m".into(), "5".into()]);
    let script = run(text, &Inputs { env: &env, values: &values, args: &args }).unwrap();
    assert_eq!(shown(&script), "nproc; ${HOME}/bin/run|5|r|8");
    let command = &script.commands[1];
    assert_eq!(command.program(), Some("run"));
    assert_eq!(command.directory.as_ref().unwrap().text(), Some("a/b"));
    let env: Vec<_> = command.env.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(env, ["Q=r", "X=5", "Y=2"]);
    assert!(command.words[1].rests_on().contains(&"M"));
}

#[test]
fn a_value_is_edited_where_it_is_written() {
    let text = "M=${M:-4g}; N=2; O=\"--c k=$M\"; a $O --n=$N $((N)) 'é=x'";
    let words = &plain(text).commands[0].words;
    let edited = |word: &Word, value| {
        let splice = word.split_once('=').unwrap().1.replace(value).unwrap();
        let mut text = text.to_owned();
        text.replace_range(splice.span.range(), &splice.text);
        text
    };
    assert_eq!(edited(&words[2], "8g"), text.replace("4g", "8g"));
    assert_eq!(plain(&edited(&words[5], "it's $1")).commands[0].words[5].text(), Some("é=it's $1"));
    let site = |index: usize| words[index].split_once('=').unwrap().1.site();
    assert!(!site(2).used_elsewhere && site(3).used_elsewhere);
    assert!(words[4].site().computed && words[4].replace("3").is_none());
    assert_eq!(quote("a\u{1b}'"), r"$'a\u001b\''");
}

#[test]
fn names_what_it_cannot_read() {
    for (text, cause) in [
        ("a \\ \n b", "A space follows"),
        ("a\u{a0}b", "no-break"),
        ("a 'b", "never closed"),
        ("if a; then b", "cannot find the rest"),
        ("a; fi", "does not expect"),
    ] {
        assert!(run(text, &Inputs::default()).unwrap_err().message.contains(cause), "{text}");
    }
    for text in [
        "case a in a) b ;& c) d ;; esac",
        "for a in 1; do for b in 1; do break 2; done; done",
        "declare -n A=B",
        "if a; then f() { b; }; else f() { c; }; fi",
    ] {
        assert_eq!(plain(text).unread.len(), 1, "{text}");
    }
    assert_eq!(plain("source venv/bin/activate; . ./env.sh; eval \"$X\"").unread.len(), 2);
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn no_script_runs_away() {
    let check = || {
        for opener in ["(", "$(", "${a:-", "\"$(", "{ ", "if ", "$((", "f() ", "${a["] {
            assert!(run(&opener.repeat(5000), &Inputs::default()).is_err(), "{opener}");
        }
        let sum = format!("a $(({}1{}))", "(".repeat(5000), ")".repeat(5000));
        let arms = format!("if a; then b; {} fi", "elif a; then b;".repeat(5000));
        for text in ["f() { f; }; f", "A=x; while :; do A=$A$A; done", "C='eval $C'; eval $C", &sum, &arms] {
            assert_eq!(plain(text).unread.len(), 1, "{text}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(61),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused(
        text in r#"(a|é|A=|1| | |;|\n|\$A|\$\{A|\}|\$\(|\(|\)|\)\)|"|'|\\|`|<<a|&&|\||\[|\]|:-|#|%|if |then |fi|for a in |do |done){0,14}"#,
    ) {
        match run(&text, &Inputs::default()) {
            Ok(script) => {
                for word in script.commands.iter().flat_map(|command| &command.words).filter(|word| !word.site().computed) {
                    assert_eq!(Some(word.site().value.of(&text)), word.text());
                }
            }
            Err(error) => assert!(text.get(error.span.range()).is_some()),
        }
    }
}
