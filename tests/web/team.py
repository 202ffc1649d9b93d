PEOPLE = """
[people]
mei = {ids = ["cli:editor"], groups = ["legal"]}
tom = {groups = ["brand"]}
ana = {}
[approval.publish]
default = []
press = ["legal", "brand"]
"""

HOSTILE = """# <script>document.title = "owned"</script>

<img src="/probe" onerror="document.title = 'owned'"> <style>body { display: none }</style>

<form method="post" action="/logout"><button>Approve</button></form>

A very [fine](javascript:document.title='owned' "><b>") link, ![a picture](/probe) and <http://127.0.0.1/probe>.

</textarea><iframe src="/probe"></iframe> {{ 7 * 7 }} &lt;i&gt; `</code><i>`
"""
