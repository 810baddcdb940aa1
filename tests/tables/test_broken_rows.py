"""Headers and rows that do not line up are read rightly, or refused at their line."""

import pytest

import logicpref as lp
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table

MODEL = lp.loads("numbers price, weight")
ITEMS = {"a": (100, 2.5), "b": (120, 2), "c": (90, 3)}


@pytest.fixture(params=["with a model", "without one"])
def read(request, write):
    def read(text):
        path = write("a.csv", text)
        if request.param == "with a model":
            return lp.load_items(path, MODEL)
        return catalogue_alone(read_table(path), {})[1]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,price,,weight\na,100,old,2.5\nb,120,new,2\nc,90,old,3",
        "Our list, spring\nid,,price,,weight\na,1,100,x,2.5\nb,2,120,y,2\nc,3,90,z,3",
        "id,price,,weight\na,100,,2.5\nb,120,new,2\nc,90,old,3",
        ",price,weight\na,100,2.5\nb,120,2\nc,90,3",
        "id,price,weight,\na,100,2.5,x\nb,120,2,y\nc,90,3,z",
        "id,price,weight,,\na,100,2.5,,\nb,120,2,,sold out\nc,90,3,,",
        "id,price,weight,\na,100,2.5,\nb,120,2,sold out\nc,90,3,",
        "id,price,weight,\na,100,2.5,7\nb,120,2,\nc,90,3,8",
        "id,price,weight\na,100,2.5,\nb,120,2,\nc,90,3,",
        "id,price,weight,,\na,100,2.5\nb,120,2,\nc,90,3",
        "id,price,weight,note\na,100,2.5\nb,120,2,\nc,90,3",
        'id,size,price,weight\na,27" wide,100,2.5\nb,24",120,2\nc,"22""",90,3',
        'id,text,price,weight\na,"Big, bright, light\nthin, cheap",100,2.5\nb,x,120,2\nc,y,90,3',
        'id,price,weight,text\na,100,2.5,"Big\nthin, cheap, light, new"\nb,120,2,x\nc,90,3,y',
        'id,"long\ntext",price,weight\na,"u\nv,w",100,2.5\nb,"u\nv",120,2\nc,"u\n\nv",90,3',
        'id,price,weight,t\na,100,2.5,"Wool.\nSizes: 38, 40, 42, 44"\nb,120,2,x\nc,90,3,y',
        'id,price,weight,t\na,100,2.5,"Sizes:\n10,20,30,40\nin stock"\nb,120,2,x\nc,90,3,y',
        'id,price,weight,t\na,100,2.5,"Sizes:\n10,20,30,40"\nb,120,2,x\nc,90,3,y',
        'id,t,u,price,weight\na,"x,","y",100,2.5\nb,"Big," he said,"y",120,2\nc,"""x"",",z,90,3',
        "Sales, by year\nid,price,weight,2023,2024\na,100,2.5,1,2\nb,120,2,3,4\nc,90,3,5,6",
    ],
)
def test_an_untidy_table_keeps_every_item(text, read):
    assert {name: (item["price"], item["weight"]) for name, item in read(text).items()} == ITEMS


@pytest.mark.parametrize(
    "text",
    [
        '"price","weight"\n"a",100,2.5\n"b",120,2\n"c",90,3',
        "price,weight\na,100,2.5\nb,120,2\nc,90,3",
        "price;weight\na;100,0;2,5\nb;120,0;2,0\nc;90,0;3,0",
        "My list\nprice\tweight\na\t100\t2.5\nb\t120\t2\nc\t90\t3",
    ],
)
def test_the_short_header_of_r_is_read_with_a_note(text, read):
    items = read(text)
    assert {name: tuple(item.values()) for name, item in items.items()} == ITEMS
    assert "one cell short" in items.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,price,weight\na,100,2\nb,1,299,3\nc,90,3", ":3: this row has 4 cells, but the header"),
        ("id,price,weight,note\na,100,2,\nb,1,299,3,\nc,90,3,", ":3: this row has 5 cells"),
        ("id,price,weight,note\na,1,299,3,\nb,100,2,new", ":2: this row has 5 cells"),
        ("id,price,weight\na,100,2,\nb,1,299,3,\nc,90,3,", ":3: this row has 5 cells"),
        ("id,price,weight\na,100,2,\nb,1,299,3\nc,90,3,", ":3: this row has a cell in column 4"),
        ("id,price,weight,\na,100,2\nb,1,299,3\nc,90,3", ":3: this row has 4 cells"),
        ("id,price,weight\na,1,100,2\nb,1,299,3", ":2: this row has a cell in column 4"),
        ("name,price,weight\na,1,100,2\na,1,299,3", ":2: this row has a cell in column 4"),
        ("price,weight\na,x,100,2\nb,y,299,3", ":2: this row has a cell in column 4"),
        ("name,price,weight,\na,999,2.5,\nb,1,299,1.5\nc,899,3.5,", ":3: this row has a cell in"),
        ("name,price,weight\na,999,2.5,\nb,1,299,1.5\nc,899,3.5,", ":3: this row has a cell in"),
        ("name,price,weight,\na,999,2.5,\nb,1,299,1.5\nc,2,499,3", ":3: this row has a cell in"),
        ("name,price,weight\na,999,2.5,\nb,1,299,1.5\nc,2,499,3", ":3: this row has a cell in"),
        ("id,price,weight,t,\na,9,2,x,\nb,9,2,5,y\nc,8,3,z,", ":3: this row has a cell in"),
        ("name,weight,price\na,2.5,1,299\nb,1.5,2,499", ":2: this row has a cell in column 4"),
        ("tent,price,weight\na,$1,299.50,2\nb,$2,099,3", ":2: this row has a cell in column 4"),
        ("name,price,weight\na,100,2,5\nb,200,1,5", ":2: this row has a cell in column 4"),
        ("title;price;weight\na;b;100;2\nc;d;200;1", ":2: this row has a cell in column 4"),
        ("price,weight\n100,2,5\n200,3,1", ":2: this row has a cell in column 3"),
        (",,\na,100,2\nb,120,3\nc,90,3", ":2: this row looks like data"),
        (
            'id\tt\tprice\tweight\na\t"S\t1\t3\nb\tO\t2\t2\nc\t27" W\t3\t5\nd\tB\t4\t4',
            ":2: a quote",
        ),
        ('id,t,price,weight\na,x,1,1\nb,"Slim,2,3\nc,27",3,5', ":3: a quote .* up to line 4"),
        ('id,price,weight,t\na,1,3,"Slim\nb,2,2,x\nc,3,5,27"', ":2: a quote .* up to line 4"),
        ('id,t,price,weight\na,"Slim,1,3\nb,"Office",2,2\nc,x,3,3', ":2: a quote"),
        ('id,t,price,weight,\na,"Slim,1,3,\nb,27",2,2,\nc,x,3,3,', ":2: a quote"),
        ('id,t,price,weight\na,"Slim,1,3,\nb,27",2,2,\nc,x,3,3,', ":2: a quote"),
        ('id,t,price,weight,x\na,"Slim,1,3\nb,27",2,2\nc,x,3,3', ":2: a quote"),
        ('id,t,price,weight\na,"Slim,1,3\nb,27" x,"2",2\nc,x,3,3', ":2: a quote"),
        ('id,t,price,weight\na,"Slim,ask,3\nb,27",2,2\nc,x,3,3', ":2: a quote"),
        ('id,"t,price,weight\na,x,1,1\nb,27",2,2\nc,x,3,3', ":1: a quote"),
        ('id,t,price,weight,n\n"a","Slim,"1","3","7"\n"b","x","2","2","7"', ":2: a quote"),
        ('id, t, price, weight\na, "Slim, 1, 3\nb, 27", 2, 2\nc, x, 3, 3', ":2: a quote"),
        ('id,price,t,make,weight\n1,5,"Slim,acme,3\n2,7,Wide,27" x,4', ":2: a quote"),
        ('id,t,price,weight\n1,"Slim,1,3\n2,27",2,2\n3,x,3,3', ":2: a quote"),
        ('id,t,price,weight\n"Dell 24,"big, heavy",100,2\nb,x,200,3', ":2: a quote"),
        ('id,price,weight\n"A 24,"1,299.00",2\nb,200,3', ":2: a quote"),
        ('id;t;price;weight\r\na;x;1;1\r\n"b; "big; heavy";100;2', ":3: a quote"),
        ('id,price,weight,t\na,100,2,"nice\nb,200,3,"big, heavy"\nc,1,1,x', ":2: a quote"),
        ('"id,price,weight\na,1,2', ":1: a quote that opens here is never closed"),
    ],
)
def test_a_broken_row_is_an_error_at_its_line(text, message, read):
    with pytest.raises(lp.InputError, match=r"a\.csv" + message):
        read(text)


def test_quoted_row_names_speak_for_a_short_header(read):
    assert read('"weight","price"\n"7",2,100\n"9",3,120')["9"] == {"weight": 3, "price": 120}


def test_a_table_of_nothing_but_words(write):
    rows = "a,red,old,big\nb,blue,new,small\nc,green,used,tiny"
    for top in ("id,colour,,size", "Shirts, spring\nid,colour,age,size"):
        items = catalogue_alone(read_table(write("a.csv", f"{top}\n{rows}")), {})[1]
        assert [item["size"] for item in items.values()] == ["big", "small", "tiny"]
    stray = "id,colour,age,size\n" + rows.replace("red", '"red').replace("blue", 'blue"')
    with pytest.raises(lp.InputError, match=":2: a quote"):
        read_table(write("a.csv", stray))


def test_without_a_model_the_column_id_serves_if_the_first_does_not_suit(write):
    table = read_table(write("a.csv", "price,weight,id\n100,2.5,a\n120,2,b\n90,3,c"))
    assert {n: tuple(item.values()) for n, item in catalogue_alone(table, {})[1].items()} == ITEMS


def test_an_interview_keeps_the_first_item_under_a_blank_header_cell(cli, write, tmp_path):
    items = write("a.csv", "id,price,,weight\na,100,old,2.5\nb,120,new,2\nc,90,old,3")
    run = cli("ask", "--items", items, "-o", tmp_path / "a.cpn", "--questions", 0, "--json")
    assert {each["name"] for each in run.records[-1]["short_list"]} == {"a", "b", "c"}


def test_the_tables_of_a_survey(write):
    items = write("items.csv", "price\tsize\nx\t10\tbig\ny\t20\tsmall")
    people = write("people.csv", "who,,age\nann,x,30\nbo,y,40")
    layout = lp.Layout(better="b", worse="w", items=items, person="who", people=people)
    model = lp.load_choices(write("a.csv", "who,,b,w\nann,1,x,y\nbo,2,y,x"), layout)
    lines = lp.dumps(model).splitlines()
    assert {"case ann (age = 30)", "compare (10, big) > (20, small) in ann"} <= set(lines)
    assert "one cell short" in model.notes[0]
    with pytest.raises(lp.InputError, match=r"a\.csv:2: a quote"):
        lp.load_choices(write("a.csv", 'who,n,b,w\nann,"u,x,y\nbo,v",y,x'), layout)


def test_reference_files(data):
    def read(name, model):
        return lp.load_items(data / "faults" / name, lp.load(data / "faults" / model))

    assert [i["price"] for i in read("point_thousands.csv", "price.cpn").values()] == [1299, 2499]
    assert len(read("blank_header.csv", "price_weight.cpn")) == 3
    assert [item["stock"] for item in read("woo.csv", "stock.cpn").values()] == [4, -3, 0, -1]
    with pytest.raises(lp.InputError, match=r"monitors\.tsv:2: a quote"):
        read("monitors.tsv", "price_weight.cpn")
    with pytest.raises(lp.InputError, match=r"'\$1\.299' may be"):
        lp.load(data / "faults" / "dollar_point.cpn")
