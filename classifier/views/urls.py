from django.urls import path, re_path

from classifier.views import check, files, leads, model, overview, review, site

urlpatterns = [
    path("", check.check, name="check"),
    path("checks/<int:check_id>/", check.result, name="result"),
    path("leads/", leads.lead_list, name="leads"),
    re_path(r"^leads/export\.(?P<kind>csv|xlsx)$", leads.export, name="export"),
    path("leads/<int:lead_id>/", leads.lead_page, name="lead"),
    path("leads/<int:lead_id>/dispute/", leads.dispute, name="dispute"),
    path("review/", review.desk, name="review"),
    path("review/label/", review.label, name="review_label"),
    path("review/skip/", review.skip, name="review_skip"),
    path("review/undo/", review.undo, name="review_undo"),
    path("model/", model.model_page, name="model"),
    path("model/thresholds/", model.thresholds, name="thresholds"),
    path("overview/", overview.overview_page, name="overview"),
    path("lexicon/add/", overview.add_term, name="add_term"),
    re_path(r"^lexicon/export\.(?P<kind>csv|xlsx)$", files.export_lexicon, name="export_lexicon"),
    path("files/", files.files_page, name="files"),
    path("files/<int:job_id>/", files.job_page, name="job"),
    path("files/<int:job_id>/preview/", files.preview, name="preview"),
    path("files/<int:job_id>/answer/", files.answer, name="answer"),
    path("files/<int:job_id>/undo/", files.undo, name="undo_import"),
    re_path(r"^files/(?P<job_id>[0-9]+)/(?P<role>result|problems)/$", files.download, name="download"),
    path("erase/", site.erase, name="erase"),
    path("examples/remove/", site.remove_examples, name="remove_examples"),
    path("setup/<str:key>/", site.first_admin, name="setup"),
    path("health", site.health, name="health"),
]
