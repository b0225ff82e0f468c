//! Text as people save it: the right values, or a message that names the cause.

use clap::Parser;

use super::super::testing::{decode, encode, refusal};
use super::*;
use crate::files::data::{Origin, Samples};

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    options: ReadOptions,
}

fn read_with(flags: &str, text: &str) -> Data {
    let options = Flags::parse_from(["test"].into_iter().chain(flags.split(' '))).options;
    let options = options.of("table".as_ref());
    read(text.as_bytes(), &options, &mut Notes::new()).unwrap()
}

#[test]
fn every_spelling_gives_the_same_matrix() {
    let expected = Data::matrix(2, 2, vec![1.5, -2.0, 3000.0, 4.25]);
    for text in [
        "1.5,-2\n3000,4.25",
        "\u{feff}1.5,-2\r\n3000,4.25\r\n\r\n",
        "1.5\t-2\r3000\t4.25\r",
        "1.5,\t-2\n3000,\t4.25\n",
        "# saved, by \"savetxt\n 1.5e+00  -2.0e+00\n 3.0D+03   4.25\n# end\n",
        "Results for 2024\n\na b\n1.5 -2\n3000 4.25\n",
        "A 5\" title; with marks\n,\n\"a,1\",\"b\"\nkg,m\n\"1.5\", \"-2\"\n \n\"3,000\",4.25\n,\n",
        "sep=;\na;b;\n1,5;−2;\n3.000;4,25;\n",
        "\"1,5\",-2\n3\u{a0}000,\"4,25\"\n",
        ",,\n,a,b\n,1.5,-2\n,3000,4.25\n",
        "\"two\nlines\",b\n1.5,-2\n3000,4.25\n",
    ] {
        assert_eq!(decode(text).0, expected, "{text:?}");
    }
    let utf16 = "\u{feff}é\tb\r\n1.5\t-2\r\n3000\t4.25"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(decode(utf16.collect::<Vec<_>>()).0, expected);
    assert_eq!(decode(b"\xb5m,\xb0C\n1.5,-2\n3000,4.25").0, expected);
}

#[test]
fn rows_that_are_left_out_are_noted() {
    assert_eq!(decode("1,2\n3,4\n\n").1, [""; 0]);
    assert_eq!(decode("a,b\n1,2").1, ["took row 1 as headings: \"a,b\""]);
    assert_eq!(
        decode("Title\n\na,b\n1,2").1,
        ["took rows 1 to 3 as headings"]
    );
    assert_eq!(
        decode("1\n\n2").1,
        ["skipped row 2, which is empty or a comment"]
    );
    assert!(decode("1,2\n# 3,4\n\n").1[0].contains("skipped row 2"));
    assert!(decode("0,1\n0.5,2").1[0].contains("--header-rows 1"));
}

#[test]
fn a_gap_in_a_row_of_units_is_not_an_unnamed_index() {
    assert_eq!(
        decode("n,a,b\n,kg,m\n1,5,6").0,
        Data::matrix(1, 3, vec![1.0, 5.0, 6.0])
    );
}

#[test]
fn faults_are_given_with_their_row_and_column() {
    for (text, cause) in [
        ("1,2,3\n4,,6", "row 2, column 2 is empty"),
        ("1,2,\n4,5,6", "row 1, column 3 is empty"),
        ("a,b,c\n1,2,\n4,5,", "row 2, column 3 is empty"),
        ("1\t2\n\t3", "row 2, column 1 is empty"),
        ("1,2\r\n\r\n3,x", "row 3, column 2: \"x\" is not a number"),
        ("1,n/a\n3,4", "row 1, column 2: \"n/a\""),
        ("x,2\n3,4", "row 1, column 1: \"x\""),
        ("NA\n1\n2", "row 1, column 1: \"NA\""),
        ("1,2\n#N/A,4", "row 2, column 1: \"#N/A\""),
        ("1,2\n3", "row 2, column 2: the rows differ"),
        ("1 2\n3 4 5", "row 2, column 3: the rows differ"),
        ("1,1e39", "row 1, column 2: \"1e39\" is too large"),
        (
            "1,5;2.5",
            "row 1, column 2: \"2.5\" is not a number with a decimal comma",
        ),
        ("a,b\n", "no rows of numbers"),
    ] {
        let message = refusal(text);
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    let cases: [(&str, &str, usize, &[f32]); 10] = [
        ("1,234;2", "--decimal comma", 2, &[1.234, 2.0]),
        ("1,234;2", "--decimal point", 2, &[1234.0, 2.0]),
        ("1.234;2", "--decimal comma", 2, &[1234.0, 2.0]),
        ("mass\n1,5\n2,5", "--decimal comma", 1, &[1.5, 2.5]),
        (
            "mass\n1,5\n2,5",
            "--delimiter comma",
            2,
            &[1.0, 5.0, 2.0, 5.0],
        ),
        (
            "1,050\n2,300",
            "--delimiter space --decimal point",
            1,
            &[1050.0, 2300.0],
        ),
        ("1,5 2,5", "--delimiter space", 2, &[1.5, 2.5]),
        ("id,2023\n1,2", "--header-rows 1", 2, &[1.0, 2.0]),
        ("name,a\nx,1\ny,2", "--label-columns 1", 1, &[1.0, 2.0]),
        (
            ",a,b\n0,5,6\n1,7,8",
            "--label-columns 1",
            2,
            &[5.0, 6.0, 7.0, 8.0],
        ),
    ];
    for (text, flags, cols, values) in cases {
        let message = refusal(text);
        assert!(message.contains(flags), "{text:?}: {message}");
        assert_eq!(
            read_with(flags, text),
            Data::matrix(values.len() / cols, cols, values.to_vec())
        );
    }
}

#[test]
fn no_flag_is_advised_that_would_lose_numbers() {
    for text in [
        "0.15E+01 0.57-104\n0.4E+01 0.5E+01",
        "0.1+101 0.57-104\n0.4E+01 0.5E+01",
        "1,,3\n4,5,6",
        ",2,3\n4,5,6",
        "1,2,\n4,5,6",
        "NA,2\n3,4",
        "about 1.5,2\n3,4",
        "a,b\noops,2\n3,4",
        "1.5,oops\n3,4",
        "l.5,2.5\n3,4",
        "***** 2\n3 4",
        "1.2.3,2\n3,4",
        "12%,2\n14%,4",
        "$1,$2\n3,4",
        "1 2\n3 4 5",
        "1 2 3\n4 5",
    ] {
        let message = refusal(text);
        let advises = message.contains("--header-rows") || message.contains("--label-columns");
        assert!(!advises, "{text:?}: {message}");
    }
    let message = refusal("x,1,2\ny,3,4");
    assert!(message.contains("--label-columns 1") && !message.contains("--header-rows"));
    assert!(refusal("2024-01,2024-02\n1,2").contains("--header-rows 1"));
}

#[test]
fn columns_with_no_heading_are_never_data_in_silence() {
    assert!(refusal(",a\n7,1.5\n3,2").contains("--label-columns 1"));
    assert!(refusal("\"\",\"a\"\n\"7\",1.5").contains("--label-columns 1"));
    assert!(refusal(",,a,b\n5,1,2,3").contains("--label-columns 2"));
    assert!(decode("a b\n7 1 2\n9 3 4").1[1].contains("--label-columns 1"));
    assert_eq!(read_with("--label-columns 0", ",a\n7,1").cols, 2);
}

#[test]
fn matrix_market_without_its_banner_is_not_a_plain_table() {
    assert!(decode("3 3 2\n2 1 1.5\n3 1 2.5").1[0].contains("banner"));
    assert!(refusal("% made by hand\n3 3 1\n2 1 1.5").contains("banner"));
    assert!(refusal("% note\n%%MatrixMarket matrix array real general\n1 1\n5").contains("banner"));
    assert_eq!(decode("3 3 2\n2 1 1.5\n4 1 2.5").1, [""; 0]);
}

#[test]
fn written_text_reads_back_to_the_same_bits() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut values = vec![
        0.0,
        -0.0,
        1.234,
        f32::MAX,
        1e-45,
        f32::NEG_INFINITY,
        f32::NAN,
        1e8,
    ];
    values.extend(
        (0..)
            .map(|_| f32::from_bits(random.u32(..)))
            .filter(|v| !v.is_nan())
            .take(992),
    );
    for extension in ["csv", "tsv", "txt", "mtx"] {
        for cols in [1, 8, 1000] {
            let data = Data::matrix(1000 / cols, cols, values.clone());
            let (back, notes) = decode(encode(&data, extension).0);
            assert_eq!((back.cols, notes), (cols, vec![]), "{extension}");
            assert!(
                back.samples.bytes() == data.samples.bytes(),
                "{extension}, {cols} columns"
            );
        }
    }
    let vector = Data {
        origin: Origin::Array { rank: 1 },
        ..Data::matrix(1, 2, vec![0.1, 20.0])
    };
    assert_eq!(encode(&vector, "csv").0, b"0.1\n20\n");
}

#[test]
fn matrix_market_fills_in_what_it_does_not_store() {
    for (body, values) in [
        (
            "array real general\n% note\n2 2\n1\n2\n3\n4",
            [1.0, 3.0, 2.0, 4.0],
        ),
        (
            "ARRAY Integer Symmetric\r\n2 2\r\n1\r\n2\r\n\r\n3",
            [1.0, 2.0, 2.0, 3.0],
        ),
        ("array real skew-symmetric\n2 2\n5", [0.0, -5.0, 5.0, 0.0]),
        (
            "coordinate real general\n2 2 3\n1 2 .5\n1 2 1\n2 2 -1",
            [0.0, 1.5, 0.0, -1.0],
        ),
        (
            "coordinate pattern symmetric\n2 2 2\n1 1\n2 1",
            [1.0, 1.0, 1.0, 0.0],
        ),
        (
            "coordinate real skew-symmetric\n2 2 1\n2 1 3",
            [0.0, -3.0, 3.0, 0.0],
        ),
    ] {
        let data = decode(format!("%%MatrixMarket matrix {body}")).0;
        assert_eq!(data.samples, Samples::F32(values.to_vec()), "{body}");
    }
}

#[test]
fn matrix_market_faults_are_named() {
    for (body, cause) in [
        (
            "coordinate complex general\n1 1 1\n1 1 1 1",
            "\"complex\" cannot be read",
        ),
        (
            "array real general\n100000 100000\n1",
            "calls for 10000000000 entries",
        ),
        (
            "coordinate real general\n1000000 1000000 0",
            "past the limit",
        ),
        (
            "coordinate real general\n2 2 1\n0 1 1",
            "line 3: row 0, column 1 is outside",
        ),
        (
            "coordinate real general\n2 2 1\n1 1 1e40",
            "line 3: \"1e40\" is too large",
        ),
        (
            "coordinate real general\n1 1 2\n1 1 3e38\n1 1 3e38",
            "adds up to too much",
        ),
        (
            "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1",
            "both triangles",
        ),
        ("coordinate real symmetric\n2 3 0", "must be square"),
        (
            "array real general\n1 1\n1,5",
            "line 3: \"1,5\" is not a number",
        ),
    ] {
        let message = refusal(format!("%%MatrixMarket matrix {body}"));
        assert!(message.contains(cause), "{body}: {message}");
    }
}
