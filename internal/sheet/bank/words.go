package bank

import (
	"slices"
	"strings"
	"unicode"

	"nsx/internal/table/nearest"
)

// A vocabulary is words in lower case without accents, with spaces between them.
// A word that ends in * also stands for what begins with it, and one that starts with * for what holds it.
type vocabulary string

// Values tell most of what a statement means. These words tell the rest, such as which side is money out.
const (
	debitWords vocabulary = `debit debits debited debet* debito* debiti dbit dbt dr db deb af soll debe dare borc wn дебет* 借 借方`
	outWords              = debitWords + ` out outflow* outgoing outbound withdraw* spent sent expense* charge charges purchase* paidout moneyout
		ausgang* ausgabe* belastung* abbuchung* lastschrift uit afschrijving* sortie* depense* retrait* cargo* egreso* gasto* retiro* saida* despesa*
		uscit* addebit* uttag* ut ud udbetal* haevet utbetal* utgift* otto veloitus obciazeni* wydat* wypłat* vydaj* odchozi terheles* kiadas* cikis gider
		расход* списани* витрат* χρεωση *חובה مدين keluar *支出 *出金 *支払 *引出 *출금`
	creditWords vocabulary = `credit credits credited credito* crediti kredit* kreedit kredyt crdt cdt cr cre bij haben haber avere alacak ma кредит* 贷 贷方 貸方`
	inWords                = creditWords + ` in inflow* incoming inbound deposit* received receipts income refund* lodgement* paidin moneyin
		eingang* einnahme* gutschrift* bijschrijving* entree* recette* depot* abono* ingreso* entrada* receita* entrat* accredit* insattning* inn ind
		indbetal* indsat innbetal* innskudd inntekt* pano uznani* wpływ* wpłat* prijem prijmy prichozi jovairas* bevetel* giris gelir
		приход* доход* поступлени* зачислени* пополнени* надходжен* πιστωση *זכות داين masuk *收入 *入金 *預 *存入 *입금`
	// signLetters are the letter for money out and then that for money in.
	signLetters = "dc dk sh dh da tj -+"

	balanceStems = `balance saldo solde kontostand kontosaldo saldi egyenleg zustatek zostatok atlikums likutis bakiye stanje behallning
		остаток залишок баланс υπολοιπο 残高 余额 餘額 잔액`
	openingWords vocabulary = `opening open beginning begin* starting start* initial* inicial iniziale previous prior brought bf old anfang* alter alt letzter eroffnung*
		vorig* oud ancien precedent* debut anterior ingaende ingangs* primo alku* alg poczatkow* otwarcia pocatecni nyito sakuma pradziai pradinis
		acilis onceki awal входящии начальныи начало 期初 前月 前日 繰越 기초`
	closingWords vocabulary = `closing close ending end* final* carried cf new neuer neu schluss* abschluss* eind* nieuw* nouveau fin cloture nuevo atual actual
		utgaende udgaende slut* ultimo loppu* lopp koncow* zamkniecia konecny zaro beigu pabaigai galutinis kapanis akhir исходящии конечныи конец 期末 기말`
	fillerWords vocabulary = `as of at on the forward fwd b c f d s statement account ledger booked book day daily period vom am per zum au du de la le al a el
		del em do dia op na на konto compte cuenta conta contabile comptable contable jan* feb* mar* apr* may jun* jul* aug* sep* oct* nov* dec*`
	turnoverWords vocabulary = `turnover apgrozijums apyvarta kaive obroty обороты оборот`

	amountWords vocabulary = `amount* amt *betrag umsatz bedrag *bedrag montant* importe importo monto valor belop* beløp beløb summa suma summe maara kwota castka objem
		osszeg tutar iznos jumlah сумма сума ποσο *金額 *金额 *금액`
	otherAmountWords vocabulary = `foreign original* local fx fremd* ursprung* tax vat fee* sous sub`
	feeWords         vocabulary = `fee fees gebuhr* frais comis* commission* kosten avgift opłata комиссия`
	codeWords        vocabulary = `*nummer *numero *nr numer cislo *szam* iban bic blz bankleitzahl *konto *kontonr *rekening compte cuenta conta conto rachun* ucet uctu protiucet
		account card carte tarjeta karte *referen* beleg* symbol vs ks ss mcc kod code codigo счет* номер *番号 *账号 *계좌*`
	referenceWords vocabulary = `*referen* ref cheque check chq beleg* kenmerk viite* fitid`
	bookingWords   vocabulary = `post* book* buchung* boek* bokf* bogf* completed comptab* contab* kirjaus* ksiegowan*`
	otherDateWords vocabulary = `value valuta* valeur valor wert* rente* due from to du au statement export*`
	voidWords      vocabulary = `reverted declined failed cancelled canceled rejected denied void voided abgelehnt storniert fehlgeschlagen geweigerd geannuleerd
		annule* refuse* rejete* rechazad* cancelad* anulad* recusad* annullat* rifiutat* odrzucon* anulowan* отклонен* отменен* 交易关闭 *失败 *取消`
	statusWords vocabulary = `*status state statut etat estado stato situacao durum статус *状态 *状態 *상태`

	// typeWords name a column of types, and movementWords show that these are a bank's.
	typeWords vocabulary = `typ* *type *typ tipo* kind art *umsatzart *buchungsart *transaktionsart *soort nature rodzaj druh *laji *tyyppi tipus* turu tipi jenis
		тип вид *类型 *種別 *区分 구분`
	movementWords vocabulary = `transa* tran trans txn trn umsatz* buchung* mutatie* operat* operac* operaz* movim* mouvement* tapahtuma* islem операци* *交易 *取引`
	// inTypeWords are types of movement that mostly bring money in, and channelWords those that only a bank has.
	inTypeWords  vocabulary = `bgc fpi dep directdep topup reversal cashback remise recu recibid* recebid* ontvangen storting`
	channelWords vocabulary = `atm pos eftpos ach sepa bacs wire transfer* xfer tfr dd cheque check chq giro pix uberweisung virement prelevement bonifico przelew`
)

// wordsOf splits at all but letters, and between the words of "DebitAmount".
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(nearest.Fold(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (v vocabulary) has(word string) bool {
	for entry := range strings.FieldsSeq(string(v)) {
		stem := strings.Trim(entry, "*")
		switch {
		case word == stem, entry[0] == '*' && strings.Contains(word, stem), strings.HasSuffix(entry, "*") && strings.HasPrefix(word, stem):
			return true
		}
	}
	return false
}

func (v vocabulary) isIn(text string) bool { return slices.ContainsFunc(wordsOf(text), v.has) }

// side is the way that money goes.
type side int

const (
	moneyOut side = -1
	untold   side = 0
	moneyIn  side = 1
)

// sideOf reads a name such as "Paid out", or a value such as "Bij".
func sideOf(text string) side {
	words := wordsOf(text)
	// The "in" of "Soll in EUR" is no direction.
	if at := slices.Index(words, "in"); at > 0 && at < len(words)-1 && !slices.Contains([]string{"paid", "money"}, words[at-1]) {
		words = slices.Delete(words, at, at+1)
	}
	switch isOut, isIn := slices.ContainsFunc(words, outWords.has), slices.ContainsFunc(words, inWords.has); {
	case isOut && !isIn:
		return moneyOut
	case isIn && !isOut:
		return moneyIn
	}
	return untold
}

func cutBalanceStem(folded string) (rest string, found bool) {
	for stem := range strings.FieldsSeq(balanceStems) {
		if before, after, found := strings.Cut(folded, stem); found {
			return before + " " + after, true
		}
	}
	return folded, false
}

// isBalanceName is true of "Solde" and "Running Bal.", but not of "Balance due", which adds up.
func isBalanceName(name string) bool {
	const owed vocabulary = "due open remaining outstanding unpaid overdue offen* rest* pendiente du aberto openstaand* impact"
	_, found := cutBalanceStem(nearest.Fold(name))
	return (found || vocabulary("bal sold stan").isIn(name)) && !owed.isIn(name)
}
