//! Tables whose labels, headings or sizes could pass for numbers.

use super::cases;
use crate::support::numbers;

#[test]
fn an_unnamed_index_is_a_doubt_whose_advice_spares_the_other_input() {
    let folder = cases();
    for (file, flags) in [
        ("filtered.csv", ""),
        ("pandas.csv", "--header-rows pandas.csv=1"),
    ] {
        let command = format!("matmul {file} eye.csv {flags}");
        let advice = format!("--label-columns {file}=1");
        folder.exits(1, &command).says("no heading").says(&advice);
        let run = folder.run(&format!("{command} {advice}"));
        assert_eq!(numbers(&run.stdout), [1.5, 2.0, 4.0, 5.0]);
        assert!(!run.stderr.contains("eye.csv"));
    }
    folder
        .exits(1, "matmul pandas.csv eye.csv --header-rows 1")
        .says("no heading");
}

#[test]
fn a_flag_that_drops_numbers_says_so() {
    let folder = cases();
    folder.write("plain.csv", "9,8,7\n6,1,0\n5,0,1\n");
    let flags = "--header-rows 1 --label-columns 1";
    folder
        .run(&format!("matmul pandas.csv plain.csv {flags}"))
        .says("plain.csv: --header-rows left out 3 numbers")
        .says("plain.csv: --label-columns left out 2 numbers")
        .says("--label-columns FILE=N");
    // Here so little is left that the sizes no longer fit.
    folder
        .exits(1, &format!("matmul pandas.csv eye.csv {flags}"))
        .says("eye.csv: --header-rows left out");
}

#[test]
fn a_flag_for_one_input_comes_before_a_flag_for_all() {
    let folder = cases();
    let flags = "--header-rows 1 --header-rows ./eye.csv=0";
    let run = folder.run(&format!("matmul pandas-int.csv eye.csv {flags}"));
    assert_eq!(numbers(&run.stdout), [7.0, 2.0, 4.0, 5.0]);

    folder.write("a=b.txt", "1=0\n0=1\n");
    folder.run("compare a=b.txt eye.csv --delimiter a=b.txt==");
    folder.run("compare a=b.txt a=b.txt --delimiter =");
    folder
        .exits(2, "matmul eye.csv eye.csv --header-rows other.csv=1")
        .says("not an input");
    folder
        .exits(2, "matmul eye.csv eye.csv --header-rows 0 --header-rows 1")
        .says("twice");
}

#[test]
fn a_first_row_that_counts_the_columns_is_noted() {
    cases()
        .run("matmul pandas-int.csv eye.csv")
        .says("counts the columns")
        .says("--header-rows pandas-int.csv=1");
}

#[test]
fn a_fortran_exponent_is_explained_and_no_row_is_given_up() {
    let run = cases().exits(1, "blur fortran.txt -o o.csv --sigma 0");
    run.says("0.57E-104");
    assert!(!run.stderr.contains("--"), "{run:?}");
}

#[test]
fn matrix_market_needs_its_banner() {
    cases()
        .exits(1, "blur no-banner.mtx -o o.csv --sigma 0")
        .says("%%MatrixMarket")
        .says("banner");
}
