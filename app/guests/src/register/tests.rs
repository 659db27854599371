use super::*;

const START: Time = Time(1_000_000);

fn browser(register: &Register, number: usize) -> Credentials {
    Credentials::new(&register.secret().to_string(), &format!("{number:064x}"))
}

fn knock(
    register: &mut Register,
    number: usize,
    place: usize,
    now: Time,
) -> Result<Status, Crowded> {
    let shown = browser(register, number);
    register.knock(shown, "kiwi".parse().unwrap(), [10, 0, 0, place as u8].into(), now)?;
    Ok(register.status(shown))
}

#[test]
fn a_knock_lasts_while_its_page_is_open_and_a_minute_more() {
    let mut register = Register::new(Book::blank(), false);
    let waiting = knock(&mut register, 1, 1, START).unwrap();
    let (shown, later) = (browser(&register, 1), START + 5 * KNOCK_LIFE);
    register.see(&[shown], later);
    register.see(&[], later + KNOCK_LIFE / 2);
    assert_eq!(knock(&mut register, 1, 1, later), Ok(waiting));
    register.see(&[], later + KNOCK_LIFE);
    assert_eq!(register.status(shown), Status::Newcomer);
}

#[test]
fn a_refusal_holds_for_a_minute_whatever_the_browser_does() {
    let mut register = Register::new(Book::blank(), false);
    let Ok(Status::Waiting(Knock { number, .. })) = knock(&mut register, 1, 1, START) else {
        panic!()
    };
    let shown = browser(&register, 1);
    register.refuse(number, START);
    register.withdraw(shown);
    register.admit_all(true, START);
    assert_eq!(knock(&mut register, 1, 1, START), Ok(Status::Refused));
    register.see(&[shown], START + KNOCK_LIFE);
    assert_eq!(register.status(shown), Status::Newcomer);
}

#[test]
fn one_address_cannot_fill_the_queue_and_no_two_numbers_are_the_same() {
    let mut register = Register::new(Book::blank(), false);
    let taken = (0..100).filter(|&number| knock(&mut register, number, 0, START).is_ok());
    assert_eq!(taken.count(), MAX_KNOCKS_PER_ADDRESS);
    (100..250).for_each(|number| _ = knock(&mut register, number, number, START));
    let numbers: BTreeMap<_, _> = register.waiting().iter().map(|it| (it.number, ())).collect();
    assert_eq!(numbers.len(), MAX_KNOCKS);
}

#[test]
fn admitting_all_stops_short_of_letting_one_address_fill_the_register() {
    let mut register = Register::new(Book::blank(), true);
    (0..MAX_GUESTS).for_each(|number| _ = knock(&mut register, number, 0, START));
    assert_eq!(register.guests().len(), MAX_UNASKED_PER_ADDRESS);
    assert!(matches!(knock(&mut register, 999, 1, START), Ok(Status::Guest(_))));
}

#[test]
fn a_full_register_forgets_only_a_guest_who_has_long_stayed_away() {
    let mut register = Register::new(Book::blank(), true);
    (0..MAX_GUESTS).for_each(|number| _ = knock(&mut register, number, number, START));
    assert_eq!(knock(&mut register, 999, 1, START + MEMORY), Err(Crowded));
    let (regular, later) = (browser(&register, 0), START + 2 * MEMORY);
    register.see(&[regular], later);
    assert!(matches!(knock(&mut register, 999, 1, later), Ok(Status::Guest(_))));
    assert!(matches!(register.status(regular), Status::Guest(_)));
    assert_eq!(register.status(browser(&register, 1)), Status::Newcomer);
}

#[test]
fn a_full_register_forgets_a_guest_only_for_one_who_is_admitted() {
    let mut register = Register::new(Book::blank(), true);
    (0..MAX_GUESTS).for_each(|number| _ = knock(&mut register, number, number, START).unwrap());
    register.admit_all(false, START);
    assert_eq!(knock(&mut register, MAX_GUESTS, 0, START), Err(Crowded));

    let (first, later) = (register.guests()[0].id, START + 2 * MEMORY);
    let Ok(Status::Waiting(waiting)) = knock(&mut register, MAX_GUESTS, 0, later) else { panic!() };
    assert!(register.name_of(first).is_some());
    register.admit(waiting.number, later);
    assert_eq!((register.name_of(first), register.guests().len()), (None, MAX_GUESTS));
}
